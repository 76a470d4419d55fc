"""Filters, preferences and editors' choices, through the service that the site and API share."""

import time
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.api_users import ensure_api_users
from catalog.models import Category, Event, Item, Source
from recommender import discovery, feedback, feeds, indexing, refits
from recommender.merging import merge_users
from recommender.models import Experiment, Profile, ServedPage
from recommender.readers import reader_state
from recommender.requests import BadCursor, Options
from recommender.store.state import load_state
from tests.web.helpers import add_variations, categories, keys_in, vectors_of


@pytest.fixture
def user(api):
    api.send("a", keys_in(categories()[0], 4))
    return ensure_api_users("a")["a"]


def scroll(user, pages=1, **options):
    feed = feeds.start_visit(user, Options(**options))
    cards = list(feed.cards)
    for _ in range(pages - 1):
        if feed.next:
            feed = feeds.get_page(user, feed.next)
            cards += feed.cards
    return cards


@pytest.mark.parametrize("copies", [0, 8])
def test_filters_hold_for_similar_and_novel_alike(user, copies):
    add_variations(list(Item.objects.values_list("key", flat=True)) * copies or keys_in("Art"), 1)
    chosen = list(Item.objects.order_by("shuffle").values_list("pk", flat=True))[::2]
    others = Item.objects.exclude(pk__in=chosen)
    Item.objects.filter(pk__in=chosen).update(tags=["x"], language="de")
    others.update(is_short=True, language="en", published_at=timezone.now() - timedelta(days=9))
    filters = {"tags": ("x", "y"), "languages": ("de",), "hide_shorts": True, "max_age": 86400}
    for name, value in filters.items():
        cards = scroll(user, 2, novelty=0.5, **{name: value})
        assert len(cards) == 20
        assert {card.kind for card in cards} == {"similar", "novel"}
        assert {card.pk for card in cards} <= set(chosen)


def test_mutes_take_effect_on_the_next_page(user):
    feed = feeds.start_visit(user, Options())
    source = Source.objects.create(url="https://example.org/feed")
    Item.objects.filter(category__name__in=categories()[1:8]).update(source=source)
    feedback.set_muted(user, "sources", source.pk, True)
    feedback.set_muted(user, "categories", Category.objects.get(name=categories()[0]).pk, True)
    cards = feeds.get_page(user, feed.next).cards
    assert len(cards) == 10
    assert not {card.category for card in cards} & set(categories()[:8])


@pytest.mark.parametrize("has_history", [False, True])
def test_a_busy_source_does_not_bury_a_quiet_one(api, has_history):
    busy, quiet = (Source.objects.create(url=f"https://example.org/{n}") for n in range(2))
    rare, *many = add_variations(keys_in("Music", 1) + keys_in("Space") * 10, noise=1)
    Item.objects.filter(key__in=many).update(source=busy)
    yesterday = timezone.now() - timedelta(days=1)
    Item.objects.filter(key=rare).update(source=quiet, published_at=yesterday)
    Item.objects.filter(source=None).update(published_at=yesterday - timedelta(days=30))
    if has_history:
        api.send("a", [*many[:3], *keys_in("Music", 3)[1:], *many[3:5]])
    cards = scroll(ensure_api_users("a")["a"], 3)
    assert rare in [card.id for card in cards]
    assert sum(card.source_id == busy.pk for card in cards[:10]) <= 5


def test_excluded_ids_are_absent_and_no_dislike(user):
    excluded = tuple(keys_in(categories()[0])[4:14])
    assert not {card.id for card in scroll(user, 3, exclude=excluded)} & set(excluded)
    assert Event.objects.count() == 4


@pytest.mark.parametrize(("novelty", "count"), [(0, 0), (0.5, 5), (1, 10)])
def test_the_dial_sets_the_novel_share(user, novelty, count):
    with feedback.changing_preferences(user) as preferences:
        preferences.novelty = novelty
    assert abs(sum(card.kind == "novel" for card in scroll(user)) - count) <= (novelty == 1)


def test_another_language_is_not_novelty(user):
    Item.objects.update(language="en")
    Item.objects.filter(category__name__in=categories()[4:]).update(language="de")
    cards = scroll(user, 40, novelty=1)
    assert [card.language for card in cards] == ["en"] * 76 + ["de"] * 220


def test_picked_interests_fill_the_first_page():
    user, picked = ensure_api_users("n")["n"], categories()[3:6]
    with feedback.changing_preferences(user) as preferences:
        preferences.interests = [Category.objects.get(name=name).pk for name in picked]
    served = Counter(card.category for card in scroll(user))
    assert set(picked) <= served.keys()
    assert sum(served[name] for name in picked) >= 8
    assert reader_state(load_state(user)).mode is None


def test_a_disliked_items_neighbours_do_not_come_back_as_novel(user):
    key = keys_in(categories()[5], 1)[0]
    neighbours = add_variations([key] * 20, noise=0.6)
    Item.objects.filter(key__in=neighbours).update(popularity=50)
    feedback.set_verdict(user, Item.objects.get(key=key), Event.Type.DISLIKE)
    assert not {card.id for card in scroll(user, 5, novelty=0.8)} & {key, *neighbours}


@pytest.mark.parametrize("strategy", ["adaptive", "newest"])
def test_pins_keep_their_slots(user, strategy):
    scroll(user, strategy=strategy)
    slots = dict(zip(keys_in(categories()[0])[3:7], (2, 1, 4, 13), strict=True))
    for key, slot in slots.items():
        Item.objects.filter(key=key).update(pinned_slot=slot)
    cards = scroll(user, 40, strategy=strategy)
    pinned = {card.id: place for place, card in enumerate(cards, 1) if card.kind == "pinned"}
    assert pinned == dict(list(slots.items())[1:])  # the reader has had the first
    assert len({card.id for card in cards}) == len(cards) == 296


def test_a_pin_pushes_the_rest_down_whatever_the_page_sizes(user):
    plain = [card.id for card in scroll(user, 3, strategy="newest")]
    early, late = keys_in(categories()[0])[4:6]
    Item.objects.filter(key=early).update(pinned_slot=1)
    Item.objects.filter(key=late).update(pinned_slot=20)
    first = feeds.start_visit(user, Options("newest", size=5))
    served = [card.id for card in first.cards + feeds.get_page(user, first.next, size=25).cards]
    assert served == [early, *plain[:18], late, *plain[18:28]]


def test_one_click_does_not_shut_out_the_main_language(api):
    Item.objects.update(language="en")
    Item.objects.filter(category__name="Music").update(language="es")
    Item.objects.filter(category__name="Art").update(language="de")
    api.send("n", keys_in("Music", 1))
    assert {card.language for card in scroll(ensure_api_users("n")["n"], 4)} == {"es", "en"}


def test_a_page_that_belongs_to_another_is_refused_without_a_loop(user):
    first = feeds.start_visit(user, Options())
    feeds.get_page(user, first.next)
    ServedPage.objects.filter(number=1).update(user=None)
    with pytest.raises(BadCursor):
        feeds.get_page(user, first.next)


def test_a_boost_lifts_an_item_onto_the_page(user):
    key = keys_in(categories()[9], 1)[0]
    Item.objects.filter(key=key).update(boost=1000)
    assert key in [card.id for card in scroll(user, novelty=0.3)]


def test_a_schedule_needs_no_worker(user):
    leaving, coming = (card.id for card in scroll(user, strategy="newest", size=2))
    moment = timezone.now() + timedelta(seconds=1)
    Item.objects.filter(key=leaving).update(expires_at=moment)
    Item.objects.filter(key=coming).update(starts_at=moment)
    assert not Item.objects.get(key=coming).servable
    time.sleep(1)
    assert scroll(user, strategy="newest")[0].id == coming


def test_an_experiment_splits_users_stably():
    experiment = Experiment.objects.create(strategy_a="adaptive", strategy_b="newest", running=True)
    for user in [*ensure_api_users([str(n) for n in range(24)]).values()] * 2:
        scroll(user, size=1)
    arms = set(ServedPage.objects.values_list("user", "strategy", "experiment"))
    assert len(arms) == 24
    assert {arm[1:] for arm in arms} == {("adaptive", experiment.pk), ("newest", experiment.pk)}


def test_an_event_waits_for_its_item(api):
    api.send("a", ["late"])
    assert len(api.feed("a")["results"]) == 10
    api.post("/api/items", [{"id": "late", "title": "Tides", "category": "Art"}])
    indexing.embed_waiting()
    assert [
        s.category for s in reader_state(load_state(ensure_api_users("a")["a"])).categories
    ] == ["Art"]


def test_an_event_sent_again_counts_once(api):
    key = keys_in("Art", 1)[0]
    for row in ({}, {"type": "like"}, {"id": "e1", "type": "dislike"}):
        sent = [api.post("/api/events", [{"user": "a", "item": key} | row]) for _ in range(2)]
        assert [answer.json()["added"] for answer in sent] == [1, 0]


def test_a_guest_is_merged_once(api, user):
    api.send("g", keys_in("Space", 3))
    guest = ensure_api_users("g")["g"]
    feedback.set_muted(guest, "sources", 7, True)
    assert [merge_users(guest, user) for _ in range(2)] == [3, 0]
    assert Event.objects.filter(user=user).count() == 7
    assert feedback.preferences_of(user).muted_sources == [7]


def test_forgetting_reaches_the_model_and_old_reasons(user):
    refits.refit(user)
    feed = feeds.start_visit(user, Options(size=16, novelty=0))
    assert any("“" in card.reason for card in feed.cards)
    assert feedback.forget(user, Event.objects.all()) == 4
    assert Profile.objects.get().parameters is None
    assert not any("“" in card.reason for card in feeds.get_page(user, feed.cursor).cards)


def test_the_mode_follows_the_latest_visits(api):
    names = categories()
    histories = {
        "focused": keys_in(names[0], 9),
        "switching": keys_in(names[0], 5) + keys_in(names[1], 3),
        "exploring": [keys_in(name, 1)[0] for name in names[:7]],
    }
    for mode, keys in histories.items():
        api.send(mode, keys)
        assert reader_state(load_state(ensure_api_users([mode])[mode])).mode == mode


def test_similar_items_and_search():
    item = Item.objects.get(key="sample:black-hole")
    keys = [card.id for card in discovery.similar_items(item, None, 5)]
    closeness = (vectors_of(keys) @ vectors_of([item.key])[0]).tolist()
    assert (len(keys), closeness) == (5, sorted(closeness, reverse=True))
    assert item.key not in keys
    assert discovery.search_items("black hole", None, 5)[0].id == item.key
    assert discovery.search_items("'); & \0 zzzz", None, 5) == []
