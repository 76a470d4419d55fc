"""What users of other feeds complain of."""

from collections import Counter

import numpy as np
import pytest
import redis

from accounts.api_users import find_api_user
from catalog.models import Event, Item
from recommender import cache, indexing, planning, refits
from recommender.engine import ordering
from recommender.engine.strategies import STRATEGIES
from tests.web.helpers import add_variations, categories, ids, keys_in, vectors_of

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def cached_keys(user):
    [key] = cache.client().keys(f"pages:{find_api_user(user)}:*")
    pages = [cache.unpack_page(value[24:]) for value in cache.client().lrange(key, 0, -1)]
    return [Item.objects.get(pk=entry.item).key for entry in pages[0].entries]


@pytest.fixture
def warm(api):
    """The items of the page that is waiting in Redis for the user `a`."""
    api.send("a", keys_in(categories()[0], 3))
    refits.refit(find_api_user("a"))
    return cached_keys("a")


def test_a_page_cached_by_a_refit_is_served_without_building(api, warm, monkeypatch):
    monkeypatch.delattr(planning, "plan")
    assert ids(api.feed("a")) == warm


def test_an_item_watched_while_cached_is_not_served(api, warm):
    api.send("a", warm[:1])
    page = api.feed("a")
    assert len(ids(page)) == 10
    assert warm[0] not in ids(page)


def test_a_cached_item_hidden_in_bulk_is_gone_at_once(api, warm, admin_client):
    chosen = Item.objects.filter(key__in=warm[:4]).values_list("pk", flat=True)
    admin_client.post("/admin/catalog/item/", {"action": "hide", "_selected_action": chosen})
    page = api.feed("a")
    assert len(ids(page)) == 10
    assert not set(warm[:4]) & set(ids(page))


def test_a_hidden_item_leaves_a_page_that_was_served_before(api):
    page = api.feed("a")
    Item.objects.filter(key=ids(page)[0]).update(hidden=True)
    assert ids(api.feed("a", cursor=page["cursor"])) == ids(page)[1:]


def test_a_long_scroll_repeats_nothing_and_adapts(api):
    add_variations(list(Item.objects.values_list("key", flat=True)) * 4, noise=1)
    first, second = categories()[:2]
    api.send("a", keys_in(first, 5))
    pages = [api.feed("a")]
    for number in range(1, 50):
        if number == 2:
            api.send("a", [key for key in keys_in(second) if key.startswith("sample")][:12], "like")
        elif number > 5 and number % 4 == 0:
            api.send("a", ids(pages[-1])[:1], "watch" if number % 8 else "like")
            refits.refit(find_api_user("a"))
        pages.append(api.get(pages[-1]["next"]))
    assert len({key for page in pages for key in ids(page)}) == 500
    share = [sum(result["category"] == second for result in page["results"]) for page in pages]
    assert share[2] >= share[1] + 3


@every_strategy
def test_a_page_asked_for_again_is_the_same(api, strategy):
    first = api.feed("a", strategy=strategy)
    assert api.feed("a", strategy=strategy) == first
    second = api.get(first["next"])
    api.send("a", ids(second)[:2])
    api.get(second["next"])
    assert api.get(first["next"]) == second
    assert ids(api.feed("a", cursor=first["cursor"])) == ids(first)


@pytest.mark.parametrize("flush", [False, True])
def test_unopened_pages_leave_taste_alone_and_give_way(api, no_retries, flush):
    api.send("a", keys_in(categories()[0], 4))
    first = api.feed("a")
    if flush:
        cache.client().flushall()
    second = api.feed("a")
    assert len(set(ids(first)) & set(ids(second))) <= 5
    assert Event.objects.count() == 4
    assert Counter(r["category"] for r in second["results"]).most_common(1)[0][0] == categories()[0]


def test_a_new_item_is_served_once_embedded(api):
    category = categories()[0]
    watched = Item.objects.get(key=keys_in(category)[0])
    api.send("a", [watched.key])
    row = {"id": "new", "title": f"More about {watched.title}", "category": category}
    api.post("/api/items", [row | {"tags": watched.tags}])
    assert "new" not in ids(api.feed("a"))
    indexing.embed_waiting()
    assert "new" in ids(api.feed("a"))
    assert ids(api.feed("a", strategy="newest"))[0] == "new"


@pytest.mark.parametrize("strategy", ["adaptive", "paper"])
def test_opposite_tastes_get_different_pages(api, strategy):
    for user, category in zip("ab", categories(), strict=False):
        api.send(user, keys_in(category, 5))
        served = Counter(r["category"] for r in api.feed(user, strategy=strategy)["results"])
        assert served[category] >= 6


@every_strategy
@pytest.mark.parametrize(("left", "reason"), [(0, "empty_catalog"), (3, "exhausted")])
def test_a_tiny_catalog_gives_what_there_is(api, strategy, left, reason):
    kept = keys_in(categories()[0], left)
    Item.objects.exclude(key__in=kept).update(hidden=True)
    page = api.feed("a", strategy=strategy)
    assert (sorted(ids(page)), page["next"], page["reason"]) == (sorted(kept), None, reason)


@every_strategy
def test_scrolling_uses_up_the_catalog_exactly(api, strategy):
    watched = keys_in(categories()[0], 7)
    api.send("a", watched)
    pages = [api.feed("a", strategy=strategy, page_size=25)]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]))
    served = [key for page in pages for key in ids(page)]
    assert sorted(served + watched) == sorted(Item.objects.values_list("key", flat=True))
    assert {len(ids(page)) for page in pages[:-1]} == {25}
    assert pages[-1]["reason"] == "exhausted"


def test_the_page_is_full_when_the_thousand_nearest_are_seen(api):
    category = categories()[0]
    api.send("a", add_variations(keys_in(category, 1) * 1100, noise=0.5))
    page = api.feed("a")
    assert len(ids(page)) == 10
    assert sum(result["category"] == category for result in page["results"]) >= 6
    assert not any(key.startswith("copy") for key in ids(page))


@every_strategy
def test_a_category_filter_holds_for_every_kind(api, strategy):
    first, second = categories()[:2]
    api.send("a", keys_in(first, 5))
    page = api.feed("a", category=second.upper(), strategy=strategy)
    assert [result["category"] for result in page["results"]] == [second] * 10
    assert api.feed("a", category="no such thing")["reason"] == "nothing_matches"


def test_novel_results_follow_lambda(api):
    api.send("a", [keys_in(category, 1)[0] for category in categories()[:4]])
    for size in (5, 10, 30):
        page = api.feed("a", page_size=size)
        novel = sum(result["kind"] == "novel" for result in page["results"])
        assert abs(novel - size * page["lambda"] / (1 + page["lambda"])) <= 1


def test_every_page_has_the_best_order_for_its_seam(api, no_retries):
    """The second visit starts on a page that was cached to follow another."""
    for _ in range(2):
        page, after = api.feed("a"), None
        for _ in range(2):
            vectors = vectors_of(ids(page))
            distances = ordering.cosine_distances(vectors)
            seam = np.zeros(10) if after is None else 1 - vectors @ after
            best = ordering.max_separation(distances, seam)
            optimum = seam[best[0]] + ordering.path_length(distances, best)
            assert seam[0] + ordering.path_length(distances, np.arange(10)) > optimum - 2e-3
            page, after = api.get(page["next"]), vectors[-1]


def test_pages_are_served_without_redis(api, monkeypatch, tmp_path):
    absent = redis.Redis(unix_socket_path=str(tmp_path / "gone"), retry=None)
    monkeypatch.setattr(cache, "client", lambda: absent)
    first = api.feed("a")
    assert len({*ids(first), *ids(api.get(first["next"]))}) == 20
