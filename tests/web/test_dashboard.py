import time
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from catalog.models import Item, Source
from recommender import replays
from recommender.editorial import replay_jobs, rollup, tasks
from recommender.models import Profile, ServedPage
from recommender.models.editorial import DailyCount, Replay
from tests.web.helpers import categories, ids, keys_in

DASHBOARD = "/admin/recommender/dashboard/"
pytestmark = pytest.mark.usefixtures("no_retries")


def counts(measure):
    rows = DailyCount.objects.filter(measure=measure)
    return {(row.strategy, row.part): row.count for row in rows}


def send(api, user, item, **more):
    assert api.post("/api/events", [{"user": user, "item": item, **more}]).json()["added"] == 1


def test_opens_go_to_the_page_they_came_from(api):
    first = ids(api.feed("a", strategy="newest"))
    quoted = f"{ServedPage.objects.get().visit}.0"
    api.feed("a", strategy="newest")
    ServedPage.objects.exclude(visit=quoted[:-2]).update(strategy="popular")
    send(api, "a", first[0], page=quoted)
    send(api, "a", first[1])
    send(api, "a", first[2])
    send(api, "a", first[2], timestamp=time.time() + 5)  # the same item again
    send(api, "a", first[3], type="like")
    send(api, "a", first[4], timestamp=time.time() - 3600)  # before any page
    send(api, "a", Item.objects.exclude(key__in=first)[0].key)
    send(api, "b", first[5], page=quoted)  # someone else's page
    rollup.roll_up()
    assert counts("opened") == {("newest", "similar"): 1, ("popular", "similar"): 2}


def test_counts_take_in_late_events_and_outlive_the_pages(api):
    page = api.feed("a")["results"]
    novel = [result["id"] for result in page if result["kind"] == "novel"]
    rollup.roll_up()
    send(api, "a", novel[0])
    for _ in range(2):
        rollup.roll_up()
    ServedPage.objects.all().delete()
    rollup.roll_up()
    assert counts("opened") == {("adaptive", "novel"): 1}
    assert counts("shown") == {
        ("adaptive", "novel"): len(novel),
        ("adaptive", "similar"): 10 - len(novel),
    }
    assert sum(counts("pages").values()) == 1


def test_the_dashboard_shows_the_figures(api, admin_client):
    assert "No pages have been counted" in admin_client.get(DASHBOARD).text
    served = ids(api.feed("a", strategy="newest")) + ids(api.feed("b", strategy="newest"))
    served += ids(api.feed("c"))
    ServedPage.objects.filter(strategy="adaptive").update(blend=0.6)
    send(api, "a", served[0])
    api.post("/api/items", [{"id": "new", "title": "New"}])
    Profile.objects.update(refit_due_at=timezone.now() - timedelta(minutes=5))
    Source.objects.create(url="https://example.org/feed", last_error="It answered 404.")
    tasks.roll_up_pages()
    response = admin_client.get(DASHBOARD, {"days": 30})
    reading, health = response.context["reading"], response.context["health"]
    assert [bar.text for bar in reading.by_strategy()] == ["0.00 on 1 page", "0.50 on 2 pages"]
    assert reading.by_kind()[-1].text == "0.50; 5.0% of 20 shown"
    assert [bar.label for bar in reading.blends()["adaptive"] if bar.length] == ["0.5 – 0.75"]
    assert response.context["latest"].reached == {
        "": len(set(served)),
        "newest": 10,
        "adaptive": 10,
    }
    assert (health["waiting"], health["refits"], health["refit_age"].seconds // 60) == (1, 1, 5)
    assert "It answered 404." in response.text
    assert " style=" not in response.text.split('id="content"')[1].split("</main>")[0]
    DailyCount.objects.update(day=F("day") - timedelta(days=10))
    pages = [
        admin_client.get(DASHBOARD, {"days": days}).context["reading"].pages for days in (7, 30)
    ]
    assert pages == [0, 3]


def test_the_button_queues_one_replay_and_shows_its_report(api, admin_client):
    for number, category in enumerate(categories()):
        for turn in range(3):
            api.send(f"{number}-{turn}", keys_in(category)[turn : turn + 15])
    for _ in range(2):
        waiting = admin_client.post(reverse("admin:request_replay"), follow=True)
    assert "waiting for a worker" in waiting.text
    tasks.run_replay()
    replay = Replay.objects.get()
    assert replay.error == ""
    address = reverse("admin:replay_report", args=[replay.pk])
    assert address in admin_client.get(DASHBOARD).text
    report = admin_client.get(address)
    assert "<svg" in report.text
    assert "sandbox" in report.headers["Content-Security-Policy"]


def test_too_few_events_is_said_plainly(admin_client):
    replay_jobs.request_replay()
    tasks.run_replay()
    with pytest.raises(ValueError, match="events") as raised:
        replays.evaluate_site()
    assert Replay.objects.get(pending=False).error == str(raised.value)


def test_a_replay_waits_for_a_live_worker_and_not_for_a_dead_one():
    replay_jobs.request_replay()
    Replay.objects.update(attempts=1)
    with psycopg.connect(
        connection.connection.info.dsn, password=connection.connection.info.password
    ) as worker:
        worker.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [replays.LOCK])
        tasks.run_replay()
        assert Replay.objects.get().attempts == 1
    tasks.run_replay()
    assert Replay.objects.filter(pending=False, attempts=2).exists()


def test_a_replay_that_keeps_killing_its_worker_is_given_up():
    Replay.objects.create(attempts=replay_jobs.MOST_ATTEMPTS)
    tasks.run_replay()
    assert "out of memory" in Replay.objects.get(pending=False).error
