from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.api_users import find_api_user
from accounts.models import Preferences
from catalog.admin import big_lists, item_actions
from catalog.categories import ensure_categories
from catalog.models import Category, Item, Source
from recommender.indexing import embed_waiting
from tests.web.editing import ITEMS, act, act_on_items, listed
from tests.web.helpers import categories, ids, keys_in

CATEGORIES = "/admin/catalog/category/"
pytestmark = pytest.mark.usefixtures("no_retries")


def hours_from_now(hours):
    return f"{timezone.now() + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def newest(api):
    return ids(api.feed("a", strategy="newest"))


def test_hiding_and_scheduling_show_on_the_next_page(api, admin_client):
    before = newest(api)
    act_on_items(admin_client, "hide", before[:2])
    act_on_items(admin_client, "schedule", before[2:3], starts_at=hours_from_now(1))
    act_on_items(admin_client, "schedule", before[3:4], expires_at=hours_from_now(-1))
    assert newest(api)[:6] == before[4:]
    for status, keys in {
        "hidden": before[:2],
        "scheduled": before[2:3],
        "expired": before[3:4],
    }.items():
        assert {item.key for item in listed(admin_client, ITEMS, status=status)} == set(keys)
    act_on_items(admin_client, "show", before)
    act_on_items(admin_client, "schedule", before, starts_at="")
    assert newest(api) == before


def test_a_pin_takes_its_slot_and_a_boost_brings_an_item_in(api, admin_client):
    api.send("a", keys_in(categories()[0], 5))
    api.feed("a")
    pinned, boosted = keys_in(categories()[0])[-2:]
    act_on_items(admin_client, "pin", [pinned], pinned_slot=3)
    act_on_items(admin_client, "boost", [boosted], boost=1000)
    page = ids(api.feed("a"))
    assert page[2] == pinned
    assert boosted in page
    assert [item.key for item in listed(admin_client, ITEMS, steering="pinned")] == [pinned]
    act_on_items(admin_client, "unpin", [pinned])
    assert "pinned" not in {result["kind"] for result in api.feed("a")["results"]}


@pytest.mark.parametrize(
    ("action", "answers"),
    [
        ("boost", {"boost": 0}),
        ("boost", {"boost": "nan"}),
        ("pin", {"pinned_slot": 0}),
        ("pin", {"pinned_slot": ""}),
        ("recategorise", {"category": ""}),
        ("schedule", {"starts_at": "2030-01-02T00:00", "expires_at": "2030-01-01T00:00"}),
    ],
)
def test_a_bad_answer_changes_nothing(admin_client, action, answers):
    before = Item.objects.values().first()
    assert act_on_items(admin_client, action, [before["key"]], **answers).context["form"].errors
    assert Item.objects.values().first() == before


def test_too_many_pins_are_refused(admin_client):
    rows = Item.objects.all()[: item_actions.MOST_PINS + 1]
    chosen = {"action": "pin", "_selected_action": [row.pk for row in rows]}
    response = admin_client.post(ITEMS, chosen | {"pinned_slot": 1, "apply": 1}, follow=True)
    assert "Boost them instead" in response.text
    assert not Item.objects.exclude(pinned_slot=None).exists()


def test_select_all_acts_on_what_the_filter_lists(admin_client):
    old, new = Category.objects.exclude(name="")[:2]
    expected, others = old.items.count() + new.items.count(), Item.objects.count()
    address = f"{ITEMS}?category__id__exact={old.pk}"
    act(admin_client, address, "recategorise", old.items.all()[:1], across=1, category=new.pk)
    assert (old.items.count(), new.items.count()) == (0, expected)
    assert expected < others


def test_search_finds_ids_words_and_items_that_wait(api, admin_client):
    rows = [{"id": "a/1", "title": "Zymurgy for O'Brien"}, {"id": "b", "title": "To be or not"}]
    api.post("/api/items", rows)

    def found(text):
        return [item.key for item in listed(admin_client, ITEMS, q=text)]

    assert found("zymurgy") == found("a/1") == ["a/1"]
    embed_waiting()
    assert found("ZYMUR") == found("o'brien zymurgy") == ["a/1"]
    assert found("to be or not") == ["b"]
    for odd in ("\\", "zz' & !(", "zz:*|", "zzz " * 5000):
        assert found(odd) == []
    act(admin_client, f"{ITEMS}?q=zymurgy", "hide", Item.objects.filter(key="a/1"), across=1)
    assert [item.key for item in Item.objects.filter(hidden=True)] == ["a/1"]


def test_filters(admin_client):
    first, second = Item.objects.all()[:2]
    source = Source.objects.create(url="https://example.org/feed")
    Item.objects.update(category_is_automatic=False)
    changes = {"language": "fi", "category_is_automatic": True, "duplicate_of": first, "boost": 0.5}
    Item.objects.filter(pk=second.pk).update(source=source, **changes)
    queries = {"lang": "fi", "labels": "automatic_category", "status": "duplicate"}
    for name, value in (queries | {"steering": "demoted", "source__id__exact": source.pk}).items():
        assert listed(admin_client, ITEMS, **{name: value}) == [second]
    for name in ("status", "category__id__exact"):
        assert admin_client.get(ITEMS, {name: "nonsense"}).status_code == 302


def test_a_long_list_is_counted_only_some_pages_ahead(admin_client, monkeypatch):
    monkeypatch.setattr(big_lists, "PAGES_AHEAD", 2)
    first = admin_client.get(ITEMS).text
    assert "100+ items" in " ".join(first.split())
    assert "Select all 100+ items" in first
    by_title = list(Item.objects.order_by("title", "-id"))
    assert listed(admin_client, ITEMS, o=1, p=3) == by_title[100:150]
    assert admin_client.get(ITEMS, {"p": "9" * 30}).status_code == 302
    assert admin_client.get(ITEMS, {"p": 6}).context["cl"].result_count == Item.objects.count()


def test_merging_carries_everything_over(api, admin_client):
    gone, kept, other = Category.objects.exclude(name="")[:3]
    keys = {*keys_in(gone.name), *keys_in(kept.name)}
    api.feed("a")
    choices = {"interests": [gone.pk, kept.pk, other.pk], "muted_categories": [gone.pk]}
    Preferences.objects.create(user_id=find_api_user("a"), **choices)
    Item.objects.create(key="own", title="Own", owner_id=find_api_user("a"), category=gone)
    source = Source.objects.create(url="https://example.org/feed", category=gone)
    act(admin_client, CATEGORIES, "merge", [gone, kept], target=kept.pk)
    assert set(keys_in(kept.name)) == keys
    assert Source.objects.get(pk=source.pk).category == kept
    chosen = Preferences.objects.get()
    assert (set(chosen.interests), chosen.muted_categories) == ({kept.pk, other.pk}, [kept.pk])
    assert set(ids(api.feed("b", category=kept.name, page_size=100))) == keys


def test_old_names_lead_to_their_category_through_merges_and_renames(api, admin_client):
    first, second, third = Category.objects.exclude(name="")[:3]
    act(admin_client, CATEGORIES, "merge", [first, second], target=second.pk)
    act(admin_client, CATEGORIES, "merge", [second, third], target=third.pk)
    admin_client.post(f"{CATEGORIES}{third.pk}/change/", {"name": "Everything"})
    names = [first.name.upper(), second.name, third.name]
    assert ensure_categories(names) == dict.fromkeys(names, third.pk)
    api.post("/api/items", [{"id": "new", "title": "New", "category": first.name}])
    assert Item.objects.get(key="new").category == third
