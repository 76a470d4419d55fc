import numpy as np
import pytest

from recommender.engine.covisits import NEAR, NEIGHBOURS, NEXT, PREVIOUS
from recommender.engine.history import Action
from recommender.engine.tally import HALF_LIVES, NO_TREND, OPENINGS, RunningTally, levels, tally
from tests.engine.feed import NOW, log_of


def test_a_reader_counts_once_and_a_dislike_never():
    events = [(0, 5, 1), (0, 5, 2), (0, 5, 3, Action.LIKE), (1, 5, 4), (1, 9, 5, Action.DISLIKE)]
    found = tally(log_of(events))
    assert (found.items.tolist(), found.popularity.tolist()) == ([5], [2])


def test_a_trend_halves_with_each_half_life():
    found = tally(log_of([(0, 5, NOW - HALF_LIVES[0]), (1, 5, NOW), (1, 6, NOW)]))
    assert levels(found.trend, NOW)[:, 0] == pytest.approx([1.5, 1])
    assert levels(found.trend, NOW + HALF_LIVES[0])[:, 0] == pytest.approx([0.75, 0.5])
    assert found.trend[1, OPENINGS] == NO_TREND


def test_co_visits_follow_each_readers_own_path():
    events = [(0, 1, 1), (1, 1, 2), (0, 2, 3), (1, 2, 4), (2, 9, 5), (0, 3, 6)]
    pairs = tally(log_of(events)).co_visits
    found = dict(zip(zip(pairs.anchors, pairs.others, strict=True), pairs.weights, strict=True))
    assert set(found) == {(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)}
    assert [found[1, 2][NEXT], found[2, 1][NEXT], found[2, 1][PREVIOUS]] == [2, 0, 2]
    assert found[1, 2][NEAR] == found[2, 1][NEAR] > found[1, 3][NEAR] > 0


def test_an_empty_log():
    found = tally(log_of([]))
    assert found.trend.shape == (0, len(HALF_LIVES))
    assert not len(found.co_visits.anchors)


def test_replay_at_a_moment_equals_the_tally_of_the_events_before():
    rng = np.random.default_rng(0)
    log = log_of([(rng.integers(500), int(150 * rng.random() ** 3), at * 50) for at in range(6000)])
    running = RunningTally(log, np.arange(150))
    for known in (3000, 5999, 40):
        running.move_to(log.times[known])
        batch, pairs = tally(log.select(slice(known))), running.co_visits(np.arange(150))
        assert np.array_equal(running.trend[batch.items], batch.trend)
        assert running.popularity.sum() == batch.popularity.sum()
        assert np.array_equal(pairs.others, batch.co_visits.others)
        assert np.array_equal(pairs.weights, batch.co_visits.weights)
        assert np.bincount(pairs.anchors, minlength=1).max() <= NEIGHBOURS
