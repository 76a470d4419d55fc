import time
from datetime import timedelta
from email.utils import formatdate

import pytest
from django.utils import timezone

from catalog.models import Item, Source
from catalog.sources import storing
from catalog.sources.polling import Poller
from tests.sources.documents import item, rss

FEED = rss(item("Peas", guid="1"))


def minutes_to_wait(report):
    return (report.source.next_poll_at - timezone.now()).total_seconds() / 60


def tick(poller=None):
    (poller or Poller()).tick(patience=10)


def test_requests_are_conditional(poll, server):
    validators = {"ETag": 'W/"1"', "Last-Modified": "Mon, 25 Mar 2024 17:30:00 GMT"}
    first = poll(FEED, headers=validators)
    assert first.source.title == "Garden notes"
    for _ in range(2):
        report = poll(status=304)
        sent = server.requests[-1][1]
        assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(validators.values())
    assert not report.error and report.source.last_success_at > first.source.last_success_at


def test_polling_backs_off_and_recovers_after_five_404s(server):
    source = Source.objects.create(url=server.serve("/feed", status=404))
    waits = []
    for _ in range(5):
        tick()
        tick()  # not due, so nothing is asked
        source.refresh_from_db()
        waits.append((source.next_poll_at - source.last_error_at) / timedelta(minutes=1))
        Source.objects.update(next_poll_at=timezone.now())
    assert waits == pytest.approx([2, 4, 8, 16, 32], rel=0.11)
    assert (len(server.requests), source.last_error) == (5, "The server answered 404 Not Found.")
    server.serve("/feed", FEED)
    tick()
    source.refresh_from_db()
    assert (source.failures, source.last_error, source.items.count()) == (0, "", 1)


def test_back_off_has_a_ceiling(poll):
    poll(status=500)
    Source.objects.update(failures=5000)
    assert minutes_to_wait(poll(status=500)) == pytest.approx(360, rel=0.11)


def test_retry_after_is_honoured(poll):
    for value in ("7200", formatdate(time.time() + 7200, usegmt=True)):
        assert 119 < minutes_to_wait(poll("", 429, {"Retry-After": value})) < 133


def test_410_stops_polling(poll, server):
    poll(status=410)
    Source.objects.update(next_poll_at=timezone.now())
    tick()
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("status", "answer", "kept"), [(301, FEED, "/new"), (302, FEED, "/feed"), (301, "", "/feed")]
)
def test_a_permanent_move_to_a_working_feed_is_stored(poll, server, status, answer, kept):
    poll(FEED)
    poll("", status, {"Location": server.serve("/new", answer)})
    assert (Source.objects.get().url, Item.objects.filter(title="Peas").count()) == (
        server.url + kept,
        1,
    )


def test_a_move_to_another_source_makes_no_double(poll):
    poll(FEED, path="/new")
    poll("", 301, {"Location": "/new"})
    assert Source.objects.count() == 1
    poll(FEED)
    assert "moved" in poll("", 301, {"Location": "/new"}).error
    assert Source.objects.filter(active=True).count() == 1


def test_a_page_in_a_working_feeds_place_is_not_followed(poll, server):
    poll(FEED)
    server.serve("/ads", rss(item("Buy this domain")))
    report = poll('<link rel="alternate" type="application/rss+xml" href="/ads">')
    assert report.error == "The answer is not a feed."


def test_slow_sources_hold_up_neither_the_task_nor_other_sources(server):
    for number in range(20):
        Source.objects.create(url=server.serve(f"/{number}", lambda _: server.closing.wait()))
    poller = Poller()
    poller.tick(patience=0)
    quick = Source.objects.create(url=server.serve("/feed", FEED))
    for _ in range(100):
        poller.tick(patience=0.1)
        if quick.items.exists():
            break
    assert (quick.items.count(), poller.running) == (1, 20)


def test_a_dead_workers_claim_runs_out(server):
    later = timezone.now() + timedelta(minutes=1)
    source = Source.objects.create(url=server.serve("/feed", FEED), claimed_until=later)
    tick()
    assert not server.requests
    Source.objects.update(claimed_until=timezone.now())
    tick()
    assert source.items.exists()


def test_a_source_deleted_during_its_poll_stays_deleted(server):
    source = Source.objects.create(url=server.serve("/feed", FEED))
    Source.objects.all().delete()
    assert "deleted" in next(Poller().poll([source])).error
    assert not Source.objects.exists()


def test_a_feed_that_could_not_be_stored_is_fetched_in_full_again(poll, monkeypatch):
    monkeypatch.setattr(storing, "_remember", lambda *args: 1 / 0)
    report = poll(FEED, headers={"ETag": "1"})
    assert "ZeroDivisionError" in report.error
    assert (report.source.etag, report.source.items.count()) == ("", 0)
