"""What polls do to the catalog."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog import ingest
from catalog.models import Category, Item, Source
from recommender import indexing
from tests.sources.documents import YOUTUBE, item, rss
from tests.web.helpers import ids

LINK = "https://garden.example/peas"
DATE = "Mon, 25 Mar 2024 17:30:00 GMT"


def brought():
    return Item.objects.filter(source__isnull=False).order_by("-id")


def titles():
    return list(brought().values_list("title", flat=True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"guid": "1", "link": LINK}, {"guid": "1", "link": f"{LINK}-and-beans"}),
        ({"guid": "1"}, {"guid": "1"}),
        ({"link": LINK}, {"link": f"{LINK}/?utm_source=rss"}),
        ({"guid": "1", "link": LINK}, {"guid": "2", "link": LINK}),
        ({"guid": "1", "link": LINK}, {"link": LINK}),
        ({"description": "Sow early."}, {"description": "Sow early."}),
    ],
)
def test_a_retitled_entry_is_updated_in_place(poll, before, after):
    poll(rss(item("Peas", **before)))
    pk = brought().get().pk
    report = poll(rss(item("Peas and beans", **after)))
    assert (report.items.added, report.items.updated) == (0, 1)
    assert list(brought().values_list("pk", "title")) == [(pk, "Peas and beans")]


@pytest.mark.parametrize(
    "parts",
    [
        lambda name, place: {"guid": "same", "link": f"{LINK}/{name}"},
        lambda name, place: {"guid": name, "link": LINK},
        lambda name, place: {"guid": str(place), "link": f"{LINK}/{name}"},
        lambda name, place: {"link": f"{LINK}#{name}"},
        lambda name, place: {"link": LINK},
        lambda name, place: {"guid": "same"},
        lambda name, place: {},
    ],
)
def test_entries_stay_apart_whatever_they_share(poll, parts):
    for names in ("BA", "CBA", "CBA"):
        poll(rss(*(item(name, **parts(name, place)) for place, name in enumerate(names))))
    assert titles() == ["C", "B", "A"]


def test_a_repeated_entry_is_one_item_and_a_next_issue_is_another(poll):
    poll(rss(*[item("Monday", guid="1", link=LINK, pubDate=DATE)] * 2))
    poll(rss(item("Tuesday", guid="2", link=LINK, pubDate=DATE.replace("25", "26"))))
    assert titles() == ["Tuesday", "Monday"]


@pytest.mark.parametrize(
    "copy",
    [
        {"guid": "9", "link": "http://www.garden.example/peas/?utm_medium=feed"},
        {"guid": "tag:garden.example,2024:1", "link": "https://planet.example/1"},
    ],
)
def test_one_story_from_several_feeds_is_one_item_that_the_first_keeps(poll, copy):
    poll(rss(item("Peas", guid="tag:garden.example,2024:1", link=LINK)))
    poll(rss(item("Copy", **copy)), path="/other")
    poll(rss(item("Changed copy", **copy)), path="/other")
    assert titles() == ["Peas"]


def test_two_feeds_may_both_number_their_entries(poll):
    poll(rss(item("Peas", guid="1", link="https://garden.example/")))
    poll(rss(item("Beans", guid="1", link="https://garden.example/")), path="/other")
    assert titles() == ["Beans", "Peas"]


def test_a_feed_cannot_overwrite_an_imported_item(poll, api):
    rows = [
        {"id": "youtube:aaaaaaaaaa1", "title": "Mine"},
        {"id": "a", "title": "Mine", "url": LINK},
    ]
    api.post("/api/items", rows)
    for title in (b"Theirs", b"Theirs again"):
        poll(YOUTUBE.replace(b"Dovetails", title))
        poll(rss(item(title.decode(), guid="a", link=LINK)), path="/other")
    assert Item.objects.filter(title="Mine", source=None).count() == 2
    assert list(brought().values_list("key", "is_short")) == [("youtube:aaaaaaaaaa2", True)]


def test_a_video_that_events_named_first_is_filled_in(poll):
    ingest.reserve_items(["youtube:aaaaaaaaaa1"])
    poll(YOUTUBE)
    assert Item.objects.get(key="youtube:aaaaaaaaaa1", removed=False).title == "Dovetails"


def test_a_poll_undoes_no_editors_work(poll, server):
    first, second = Category.objects.exclude(name="")[:2]
    Source.objects.create(url=f"{server.url}/feed", category=first)
    poll(rss(item("Peas", guid="1", category="veg"), item("Spam", guid="2")))
    peas = brought().filter(title="Peas")
    assert peas.get().category == first
    peas.update(title="Edited", category=second, tags=["mine"])
    ingest.remove_items(brought().filter(title="Spam"))
    poll(rss(item("Peas", guid="1", category="veg", description="New"), item("More", guid="2")))
    kept = brought().get(removed=False)
    assert (kept.title, kept.category, kept.tags) == ("Edited", second, ["mine"])
    assert kept.description == "New"


@pytest.mark.parametrize("date", ["", "Mon, 01 Jan 2300 00:00:00 GMT"])
def test_a_missing_or_future_date_is_the_time_first_seen(poll, date):
    poll(rss(item("Peas", guid="1", pubDate=date)))
    first_seen = brought().get().published_at
    assert timedelta(0) <= timezone.now() - first_seen < timedelta(minutes=5)
    poll(rss(item("Beans", guid="1", pubDate=date.replace("2300", "2301"))))
    assert brought().get().published_at == first_seen


def test_a_source_that_is_deleted_and_added_again_has_its_items_back(poll):
    poll(rss(item("Peas", guid="1"))).source.delete()
    assert poll(rss(item("Peas", guid="1"))).items.added == 0
    poll(rss(item("Beans", guid="1")))
    assert titles() == ["Beans"]


def test_queries_do_not_grow_with_entries(poll, django_assert_max_num_queries):
    with django_assert_max_num_queries(30):
        report = poll(rss(*(item(f"No. {n}", link=f"{LINK}/{n}") for n in range(200))))
    assert report.items.added == 200


def test_items_are_served_once_embedded(poll, api):
    Item.objects.update(hidden=True)
    poll(YOUTUBE)
    indexing.embed_waiting()
    assert sorted(ids(api.feed("new"))) == ["youtube:aaaaaaaaaa1", "youtube:aaaaaaaaaa2"]


def test_a_channel_that_is_deleted_and_added_again_has_its_videos_back(poll):
    poll(YOUTUBE).source.delete()
    assert poll(YOUTUBE).source.items.count() == 2
