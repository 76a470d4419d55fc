"""The signals by which `adaptive` ranks candidates. Each is scaled to a spread of about one."""

from math import log, log1p

import numpy as np

from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.compiled import kernel
from recommender.engine.covisits import LATELY, NEAR, NEXT, PREVIOUS
from recommender.engine.pool import Pool, places_in
from recommender.engine.ranker import (
    CATEGORY,
    CO_VISITS,
    CONTENT,
    FEEDBACK,
    ITEM,
    READER,
    SIGNALS,
    TRAFFIC,
)
from recommender.engine.tally import DAY, HOUR, levels
from recommender.engine.taste import RECENT_HALF_LIFE


def signals(pool: Pool) -> Vectors:
    """(candidates, SIGNALS)"""
    table = np.zeros((len(SIGNALS), len(pool)), np.float32)
    start = 0
    for names, fill in (
        (TRAFFIC, _traffic),
        (ITEM, _item),
        (CONTENT, _content),
        (CO_VISITS, _co_visits),
        (CATEGORY, _category),
        (FEEDBACK, _feedback),
        (READER, _reader),
    ):
        fill(pool, table[start : start + len(names)])
        start += len(names)
    return table.T


def _traffic(pool: Pool, out: Vectors) -> None:
    out[0] = np.log1p(pool.items.popularity) / 2
    readers = np.minimum(levels(pool.items.trend, pool.clock).T, pool.items.popularity)
    out[1:] = np.log1p(3 * readers) / 2


def _item(pool: Pool, out: Vectors) -> None:
    age = np.maximum(pool.clock - pool.published, 0)
    out[0] = np.log1p(age / HOUR) / 3 - 2
    out[1] = DAY / (age + DAY)
    out[2] = 4 * pool.items.surprise


def _content(pool: Pool, out: Vectors) -> None:
    if taste := pool.situation.anchored:
        cosines = pool.cosines
        out[0] = 4 * cosines[:, 0] - 1
        out[1] = 4 * (cosines @ taste.weights(RECENT_HALF_LIFE)) - 1
        out[2] = 4 * (cosines @ taste.weights(np.inf)) - 1
        out[3] = 4 * pool.closeness - 1
        out[4] = 6 * np.maximum(cosines[:, 0] - 0.55, 0)
        apart = np.abs(pool.published - taste.published[0])
        out[5] = HOUR / (apart + HOUR)


def _co_visits(pool: Pool, out: Vectors) -> None:
    situation = pool.situation
    if situation.co_visits and situation.anchored:
        places, pairs = situation.co_visits
        rows = places_in(pool.items.ids, pairs.others)
        readers, popularity = situation.anchored.popularity, pool.items.popularity
        sums = _add_pairs(
            rows, places, pairs.weights, readers.astype(float), popularity.astype(float)
        )
        near_all = sums[CO_VISITS.index("near_all")]
        out[:-1] = np.log1p(sums)
        out[-1] = np.log1p(np.bincount(pool.groups, near_all)[pool.groups] / 3) / 2


@kernel
def _add_pairs(
    rows: Ints, places: Ints, weights: Floats, readers: Floats, popularity: Floats
) -> Floats:
    """All of CO_VISITS but the last. `places` are the pairs' anchors, 0 for the latest."""
    sums = np.zeros((8, len(popularity)))
    totals = np.zeros((len(readers), weights.shape[1]))
    for pair, place in enumerate(places):
        for kind in range(weights.shape[1]):
            totals[place, kind] += weights[pair, kind]
    for pair, row in enumerate(rows):
        if row < 0:
            continue
        place, weight = places[pair], weights[pair]
        near = weight[NEAR] / (totals[place, NEAR] + 10)
        if place == 0:
            sums[0, row] = weight[NEXT]
            sums[1, row] = 30 * weight[NEXT] / (totals[0, NEXT] + 2)
            sums[2, row] = 30 * weight[PREVIOUS] / (totals[0, PREVIOUS] + 2)
            sums[3, row] = 100 * near
        else:
            sums[4, row] += 100 * near * 0.6**place
        sums[5, row] += 50 * near
        sums[6, row] += 100 * weight[LATELY] / (totals[place, LATELY] + 10) * 0.7**place
        sums[7, row] += 50 * weight[NEAR] / np.sqrt((readers[place] + 10) * (popularity[row] + 10))
    return sums


def _category(pool: Pool, out: Vectors) -> None:
    if habits := pool.situation.habits:
        boredom = pool.situation.boredom
        last = habits.visits.codes[-1]
        # One column for each code, and a last one of zeros for categories never visited.
        by_code = np.zeros((len(out), len(habits.counts) + 1), np.float32)
        by_code[0, :-1] = habits.familiar
        by_code[1, last] = 1
        by_code[2, last] = log(habits.run)
        by_code[3, :-1] = 2 * habits.affinity(RECENT_HALF_LIFE)
        by_code[4, :-1] = np.log1p(20 * habits.affinity(50.0)) / 2
        by_code[5, :-1] = np.log1p(20 * boredom.dpref / (boredom.dpref.sum() + 1e-12)) / 2
        by_code[6, :-1] = boredom.bored
        out[:] = by_code[:, pool.codes]


def _feedback(pool: Pool, out: Vectors) -> None:
    taste = pool.situation.anchored
    if taste and taste.liked.any():
        out[0] = 4 * np.maximum(pool.cosines[:, taste.liked].max(axis=1) - 0.25, 0)
    out[1] = 4 * np.maximum(pool.aversion - 0.25, 0)
    out[2] = np.sqrt(pool.times_passed_over)


def _reader(pool: Pool, out: Vectors) -> None:
    habits, taste = pool.situation.habits, pool.situation.anchored
    if habits and taste:
        fame = np.log1p(taste.popularity) / 2 - 1.5
        age = max(habits.visits.times[-1] - taste.published[0], 0)
        out.T[:] = (
            habits.in_session,
            pool.quiet,
            log1p(habits.away / 60) / 4 - 1,
            log(habits.window) / 2 - 1,
            log(habits.run),
            fame.sum() / len(fame),
            fame[0],
            log1p(age / HOUR) / 3 - 2,
        )
