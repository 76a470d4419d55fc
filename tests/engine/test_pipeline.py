import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest

from recommender.engine import ordering
from recommender.engine.candidates import CoVisits, Nearest
from recommender.engine.fitting import fit_reader
from recommender.engine.history import Action
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import arrange
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation import synthetic
from tests.engine.feed import NOW, Feed, ids

PERSONAL = ["adaptive", "paper"]


@pytest.fixture(scope="module")
def feed():
    return Feed()


@pytest.fixture(scope="module")
def crowd():
    rng = np.random.default_rng(0)
    return [(rng.integers(100), rng.integers(1, 200), NOW - 3000 + at) for at in range(2000)]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("items, categories", [(0, 1), (7, 3), (40, 1), (45, 3), (90, 90)])
@pytest.mark.parametrize("size", [1, 10, 100])
@pytest.mark.parametrize("watched", [0, 5])
def test_a_scroll_serves_every_new_item_once_in_full_pages(
    strategy, items, categories, size, watched
):
    feed = Feed(items, categories)
    history, served, ended = feed.data.ids[:watched].tolist(), [], False
    left = items - len(history)
    while not ended:
        for page in feed.pages(history, strategy, size=size, count=3, served=np.array(served, int)):
            assert len(page.entries) == min(size, left - len(served))
            served += ids(page)
            assert not page.last or len(served) == left
            ended = page.last
    assert sorted(served + history) == feed.data.ids.tolist()


@pytest.mark.parametrize("strategy", PERSONAL)
@pytest.mark.parametrize("size", [1, 3, 10, 37, 100])
@pytest.mark.parametrize("history", [[], [1], [1, 2, 3, 4, 5], list(range(1, 13))])
def test_novel_results_follow_lambda(strategy, size, history):
    for page in Feed(2400).pages(history, strategy, size=size, count=3):
        assert len(page.entries) == size
        assert abs(len(ids(page, "novel")) - size * page.blend / (1 + page.blend)) <= 1


def test_lambda_is_the_preference_for_the_paper_and_its_odds_for_adaptive(feed):
    paper, adaptive = (feed.page([1, 2, 3], strategy) for strategy in ("paper", "adaptive"))
    assert paper.blend == paper.novelty_preference
    assert adaptive.blend / (1 + adaptive.blend) == pytest.approx(adaptive.novelty_preference)


@pytest.mark.parametrize("strategy", PERSONAL)
@pytest.mark.parametrize("gap", [0, 0.002, 120, 900])
@pytest.mark.parametrize("refit", [False, True])
def test_preference_rises_from_focused_to_exploratory(strategy, gap, refit):
    feed = Feed(1200, 24, incongruity=np.zeros(1200))
    found = []
    for items in (
        feed.of_category(0, 16),
        feed.of_category(0, 11) + feed.of_category(1, 2),
        range(1, 14),
    ):
        history = feed.history(items, gap)
        reader = fit_reader(history, shipped_site_model(), NOW) if refit else None
        found.append(feed.page(history, strategy, reader).novelty_preference)
    assert found[0] < found[1] < found[2]


@pytest.mark.parametrize("strategy", PERSONAL)
def test_the_first_click_splits_the_lists(feed, strategy):
    page = feed.page([4], strategy)
    kinds = [entry.kind for entry in page.entries]
    assert kinds == ["similar" if category == 3 else "novel" for category in feed.categories(page)]
    assert kinds.count("similar") >= 4


def test_a_click_counts_before_any_refit(feed):
    old = feed.of_category(0, 60)
    reader = fit_reader(feed.history(old), shipped_site_model(), NOW)
    before, after = (feed.categories(feed.page(items, reader=reader)) for items in (old, [*old, 6]))
    assert after.count(5) > max(before.count(5), 1)


def test_opposite_tastes_get_different_pages(feed):
    one, other = (ids(feed.page(feed.of_category(category, 5))) for category in (0, 1))
    assert len(set(one) & set(other)) <= 1


@pytest.mark.parametrize("strategy", PERSONAL)
def test_guests_get_varied_pages_that_differ_by_seed(feed, strategy):
    pages = [feed.page([], strategy, seed=seed) for seed in range(5)]
    assert len({item for page in pages for item in ids(page)}) > 30
    assert np.mean([len(set(feed.categories(page))) for page in pages]) > 5


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_first_page_does_not_depend_on_the_count(feed, strategy):
    pages = feed.pages([1, 2, 13], strategy, count=5)
    assert pages[0] == feed.page([1, 2, 13], strategy)
    assert len(pages) > 1


def test_the_plain_strategies_are_sorted(crowd):
    feed = Feed(events=crowd, published=NOW - np.arange(1200.0))
    assert ids(feed.page([2], "newest")) == [1, *range(3, 12)]
    readers = feed.catalog.items.popularity
    assert readers[np.array(ids(feed.page([], "popular"))) - 1].tolist() == sorted(readers)[:-11:-1]


def test_passed_over_items_give_way_and_taste_stays(feed):
    history = feed.of_category(0, 5)
    first = feed.page(history)
    second = feed.page(history, passed_over=np.array(ids(first)))
    assert len(set(ids(first)) & set(ids(second))) <= 5
    assert second.novelty_preference == pytest.approx(first.novelty_preference)
    assert feed.categories(second).count(0) == feed.categories(first).count(0)


@pytest.mark.parametrize("strategy", PERSONAL)
@pytest.mark.parametrize("disliked", [13, 2])
def test_a_disliked_items_neighbours_drop(feed, strategy, disliked):
    history = feed.history([25, 37, disliked, disliked], actions=[1, 1, 1, Action.DISLIKE])

    def neighbours(history):
        served = [
            item for seed in range(5) for item in ids(feed.page(history, strategy, seed=seed))
        ]
        return [
            item
            for item in served
            if feed.cosine(item, disliked)
            > max(0.45, *(feed.cosine(item, kept) for kept in (25, 37)))
        ]

    assert neighbours([25, 37, disliked])
    assert not neighbours(history)


def test_a_reader_with_only_a_dislike_gets_a_full_page(feed):
    page = feed.page(feed.history([1], actions=[Action.DISLIKE]))
    assert len(page.entries) == 10
    assert max(feed.cosine(1, item) for item in ids(page)) < 0.45


def test_a_like_draws_its_neighbours_up(feed):
    def near_first(actions):
        history = feed.history([1, 2, 3, 4], 86400, actions)
        return sum(feed.categories(feed.page(history, seed=seed)).count(0) for seed in range(10))

    assert near_first([Action.LIKE, 1, 1, 1]) > near_first([1, 1, 1, 1])


def test_one_story_shows_once_and_not_after_it_was_read():
    vectors = synthetic.catalog(1200, 12).vectors
    near = 0.9 * vectors[0] + 0.44 * vectors[1]
    copies = list(range(13, 1200, 12))[:95]
    vectors[np.array(copies) - 1] = near / np.linalg.norm(near)
    feed = Feed(vectors=vectors)
    first = feed.page([1])
    assert len(first.entries) == 10
    assert len(set(ids(first)) & set(copies)) == 1
    assert not set(ids(feed.page([1], served=np.array(ids(first))))) & set(copies)
    assert not set(ids(feed.page([1, copies[0]]))) & set(copies)


def test_an_item_with_no_readers_can_be_served_on_a_busy_site(crowd):
    published = np.where(np.arange(1, 1201) == 1200, NOW - 60, synthetic.EPOCH)
    feed = Feed(events=crowd, published=published)
    neighbour = max(range(1, 1200), key=lambda item: feed.cosine(item, 1200))
    assert 1200 in ids(feed.page([neighbour]))
    assert 1200 not in ids(feed.page([neighbour], passed_over=np.array([1200])))
    assert 0 < sum(1200 in ids(feed.page([], seed=seed)) for seed in range(40)) < 20


def test_with_one_category_novelty_is_distance():
    feed = Feed(600, 1)
    page = feed.page([1, 2], size=50)
    similar, novel = (
        [max(feed.cosine(item, 1), feed.cosine(item, 2)) for item in ids(page, kind)]
        for kind in ("similar", "novel")
    )
    assert max(novel) <= min(similar) + 1e-3


@pytest.mark.parametrize("strategy", PERSONAL)
@pytest.mark.parametrize("categories", [6, 40])
def test_pages_depend_neither_on_category_ids_nor_on_the_order_of_answers(
    crowd, strategy, categories
):
    feed = Feed(1200, categories, crowd)
    renamed = np.random.default_rng(0).permutation(categories) * 70_001
    other = Feed(1200, categories, crowd, categories=renamed[feed.data.categories])
    pairs = other.catalog.co_visits
    other.catalog.co_visits = lambda anchors: CoVisits(
        *(getattr(pairs(anchors), field.name)[::-1] for field in fields(CoVisits))
    )
    for history in ([], [1, 2, 3, 41, 42]):
        assert feed.pages(history, strategy, count=3) == other.pages(history, strategy, count=3)


def test_a_page_asks_the_catalog_little(crowd):
    feed, searches = Feed(5000, 300, crowd), []
    search = feed.catalog.search
    feed.catalog.search = lambda lookups, exclude: (
        searches.append(lookups) or search(lookups, exclude)
    )
    feed.pages(range(1, 100), count=5)
    (lookups,) = searches
    assert sum(isinstance(lookup, Nearest) for lookup in lookups) <= 3
    assert all(len(one.within) <= 12 for one in lookups if getattr(one, "per_category", False))
    assert len(search(lookups, np.empty(0, int)).ids) <= 330


def test_each_strategy_has_its_own_order(feed):
    vectors, after = feed.data.vectors[:10], feed.data.vectors[12]
    greedy = ordering.greedy(ordering.cosine_distances(vectors))
    assert arrange(STRATEGIES["paper"], vectors, after).tolist() == greedy.tolist()
    assert arrange(STRATEGIES["newest"], vectors, after).tolist() == list(range(10))
    page = feed.page([1, 2, 3], after=after)
    served = feed.catalog.items.vectors[np.array(ids(page)) - 1]
    assert arrange(STRATEGIES["adaptive"], served, after).tolist() == list(range(10))


def test_serving_and_fitting_import_no_heavy_library():
    code = (
        "import sys, recommender.engine.pipeline, recommender.engine.fitting;"
        "print({'django', 'celery', 'redis', 'sklearn', 'torch', 'scipy.stats'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_trends_still_count_on_a_site_that_starts_from_an_old_log():
    then = NOW - 3e8
    events = [(user, user % 60 + 1, then - 86400 + user) for user in range(600)]
    events += [(user, 700, then + user) for user in range(600, 900)]
    feed = Feed(events=events, published=np.full(1200, NOW - 60))
    assert all(700 in ids(feed.page([], seed=seed)) for seed in range(10))
