import numpy as np
import pytest
from sklearn.metrics import r2_score

from recommender.evaluation.metrics import Bootstrap, adjacent_distance, estimate


def test_the_interval_is_over_readers_not_queries():
    values = np.random.default_rng(0).normal(size=400)
    once = estimate(Bootstrap(np.arange(400)).mean(values))
    repeated = estimate(Bootstrap(np.arange(400).repeat(25)).mean(values.repeat(25)))
    assert once.high - once.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.15)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_r_squared_agrees_with_scikit_learn():
    predicted, noise = np.random.default_rng(0).random((2, 200))
    found = Bootstrap(np.arange(200) % 7).r_squared(predicted, predicted + noise)[0]
    assert found == pytest.approx(r2_score(predicted + noise, predicted))


def test_coverage_and_distance_by_example():
    assert Bootstrap(np.array([0, 1])).coverage([np.array([1, 2]), np.array([2, 9])], 10)[0] == 0.3
    assert adjacent_distance(np.array([[1, 0], [1, 0], [0, 1], [0, -1]])) == 1
