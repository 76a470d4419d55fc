"""How the personal strategies score their candidates."""

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.pool import Pool
from recommender.engine.retrieval import PAPER_SIMILAR
from recommender.engine.signals import signals
from recommender.engine.tally import DAY
from recommender.engine.taste import SAME_INTEREST

TRIAL_AGE = 3 * DAY
TRIAL_CHANCE = 0.25  # for each page, when no new item is close to the reader's interests
NEWCOMER_NOISE = 0.7


def paper(pool: Pool) -> Floats:
    """N by incongruity, and S a random draw from the items closest to the history."""
    draw = pool.situation.rng.random(len(pool))
    nearness = np.where(pool.novel, -np.inf, pool.cosines.sum(axis=1))
    matched = np.zeros(len(pool))
    count = max(PAPER_SIMILAR, pool.situation.request.size)
    matched[np.argsort(-nearness, kind="stable")[:count]] = 1
    if pool.situation.anchored is None:
        matched[:] = 1
    scores = np.where(pool.novel, pool.items.incongruity + 1e-6 * draw, matched + draw)
    return scores - pool.times_passed_over


def learned(pool: Pool) -> Floats:
    situation = pool.situation
    scores = situation.request.site.ranker.scores(signals(pool))
    if situation.anchored is None:
        scores += NEWCOMER_NOISE * situation.rng.gumbel(size=len(pool))
    return _with_trial(pool, scores)


def _with_trial(pool: Pool, scores: Floats) -> Floats:
    """Lift one new item that nobody has taken, which on a busy site could never earn its place."""
    items, situation = pool.items, pool.situation
    fresh = situation.request.now - items.published < TRIAL_AGE
    rows = np.flatnonzero(fresh & (items.popularity == 0) & (pool.times_passed_over == 0))
    if not len(rows) or pool.quiet > 0.5:
        return scores
    if (close := pool.closeness[rows] > SAME_INTEREST).any():
        rows = rows[close]
    elif situation.rng.random() > TRIAL_CHANCE:
        return scores
    row = rows[scores[rows].argmax()]
    rivals = np.sort(scores[pool.novel == pool.novel[row]])
    scores[row] = max(scores[row], rivals[-3:][0])
    return scores
