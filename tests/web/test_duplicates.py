"""One story from several feeds shows once, and things that only look alike all stay."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog import ingest
from catalog.models import Item
from tests.web.bare import add, item, record
from tests.web.helpers import ids

LEAD = (
    "The city council voted on Tuesday to close the old harbour bridge to cars, "
    "after engineers found deep cracks in two of its iron supports."
)
STORY = record(
    "a",
    "Council closes harbour bridge after cracks are found",
    description=LEAD,
    url="https://a.example/news/bridge",
    category="Local",
)
COPY = replace(STORY, id="b", url="https://b.example/2024/77")
SHOW = "Every week two old friends sit down to talk about the news, their lives and much else."


def keys():
    served = Item.objects.filter(servable=True, category__name="Local").order_by("key")
    return "".join(served.values_list("key", flat=True))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"title": f"{STORY.title.upper()} | Bugle"},
        {"title": "Harbour bridge shut to cars over cracked supports"},
        {"description": LEAD[:90]},
        {"url": "http://www.a.example/news/bridge/?utm_source=rss", "description": "Comments"},
    ],
)
@pytest.mark.parametrize("together", [False, True])
def test_copies_are_folded(changes, together):
    add(STORY, feed="a", embed=not together)
    add(replace(COPY, **changes), feed="bugle")
    assert keys() == "a"
    assert item("b").duplicate_of == item("a")


@pytest.mark.parametrize("feed", ["a", "b"])
@pytest.mark.parametrize(
    ("titles", "description"),
    [
        (("Item 1", "Item 2"), ""),
        (("The history of Rome, episode 11", "The history of Rome, episode 12"), LEAD),
        (("The long history of Rome, part II", "The long history of Rome, part III"), LEAD),
        (("Nina Simone - Feeling Good", "Nina Simone - Feeling Good - Live"), ""),
        (("Weekly update", "Weekly update"), ""),
    ],
)
def test_items_that_only_look_alike_stay(titles, description, feed):
    add(replace(STORY, title=titles[0], description=description), feed="a")
    add(replace(COPY, title=titles[1], description=description), feed=feed)
    assert keys() == "ab"


def test_episodes_that_share_a_blurb_and_a_link_stay():
    for key, subject, feed in zip("abc", ["cats", "dogs", "mice"], "aab", strict=True):
        title = f"The one where we talk about {subject}"
        columns = {"description": SHOW, "url": "https://a.example/show", "category": "Local"}
        add(record(key, title, media_url=f"https://a.example/{key}.mp3", **columns), feed=feed)
    assert keys() == "abc"


def test_the_same_headline_a_year_later_stays():
    add(STORY, feed="a")
    last_year = timezone.now() - timedelta(days=365)
    add(replace(COPY, published_at=last_year, given=COPY.given | {"published_at"}), feed="b")
    assert keys() == "ab"


def test_two_ids_that_a_caller_sent_stay():
    add(STORY, replace(STORY, id="b"))
    assert keys() == "ab"


def test_a_private_item_is_no_original(reader):
    add(STORY, owner=reader)
    add(COPY, feed="b")
    assert keys() == "b"


def test_a_copy_that_is_rewritten_comes_back():
    add(STORY, feed="a")
    add(COPY, feed="b")
    add(replace(COPY, title="A new bakery opens", description="It sells rye."), feed="b")
    assert keys() == "ab"


@pytest.fixture
def three_copies():
    for key in "abc":
        add(replace(STORY, id=key, url=f"https://{key}.example/bridge"), feed=key)


@pytest.mark.parametrize("how", ["removed", "expired"])
def test_a_copy_takes_the_place_of_an_original_that_goes(three_copies, how):
    for gone, left in (("a", "b"), ("b", "c"), ("c", "")):
        original = Item.objects.filter(key=gone)
        if how == "removed":
            ingest.remove_items(original)
        else:
            ingest.edit_items(original, expires_at=timezone.now() - timedelta(seconds=1))
        assert keys() == left


def test_hiding_the_original_hides_the_story(three_copies):
    ingest.edit_items(Item.objects.filter(key="a"), hidden=True)
    add(replace(COPY, id="d"), feed="d")
    assert keys() == ""


def test_a_reader_who_had_one_copy_gets_no_other(three_copies, api):
    api.send("had the original", ["a"])
    api.send("had a copy", ["c"])
    assert ids(api.feed("had a copy", category="Local")) == []
    ingest.remove_items(Item.objects.filter(key="a"))
    assert ids(api.feed("had the original", category="Local")) == []
    assert ids(api.feed("had none", category="Local")) == ["b"]


def test_an_original_that_starts_later_keeps_its_place(three_copies):
    original = Item.objects.filter(key="a")
    ingest.edit_items(original, starts_at=timezone.now() + timedelta(days=1))
    assert keys() == ""
    ingest.edit_items(original, starts_at=timezone.now() - timedelta(seconds=1))
    assert keys() == "a"
