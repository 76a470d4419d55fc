import numpy as np

from recommender.engine.candidates import SHUFFLE_FACTOR, SHUFFLE_RANGE, Named, Nearest, Sample, Top
from tests.engine.feed import NOW, Feed


def found(feed, lookup, exclude=()):
    return feed.catalog.search([lookup], np.array(exclude, int)).ids.tolist()


def test_limits_count_only_what_can_be_served_and_ties_go_to_the_higher_id():
    feed = Feed(20, 2)
    feed.catalog.move_to(NOW, np.array([20]))
    assert found(feed, Top("trend", 3), [18]) == [16, 17, 19]
    assert found(feed, Top("published", 2, [1])) == [16, 18]
    assert found(feed, Top("popularity", 2, [0, 1], per_category=True)) == [16, 17, 18, 19]
    assert found(feed, Named(np.array([3, 20, 99, 0]))) == [3]
    assert feed.catalog.describe(np.array([20, 99])).ids.tolist() == [20]
    assert feed.catalog.category_sizes() == {0: 10, 1: 10}


def test_nearest_is_exact():
    feed = Feed(300, 3)
    expected = sorted(feed.of_category(1, 300), key=lambda item: -feed.cosine(item, 2))[:7]
    assert found(feed, Nearest(feed.data.vectors[1], 7, [1])) == sorted(expected)


def test_a_sample_goes_round_the_end_of_the_shuffle():
    feed = Feed(30, 1)
    order = sorted(range(1, 31), key=lambda item: item * SHUFFLE_FACTOR % SHUFFLE_RANGE)
    start = order[-2] * SHUFFLE_FACTOR % SHUFFLE_RANGE
    assert found(feed, Sample(start, 4, [0])) == sorted(order[-2:] + order[:2])
