"""Ways in which a reader or an editor overrules the model, each within the one pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.candidates import Lookup, Named
from recommender.engine.history import Action, History
from recommender.engine.pool import Pool, places_in
from recommender.engine.situation import Situation
from recommender.engine.strategies import Strategy, odds
from recommender.engine.tally import DAY

MOST_NOVEL = 0.999  # keeps λ finite
BOOSTED_CANDIDATES = 60
LATEST_CANDIDATES = 60
# A source's n-th best item has its odds divided by n to this power.
SOURCE_CROWDING = 2.0
VISITS_PER_INTEREST = 4
# The first pages of a reader who has only picked interests are mostly those.
NOVELTY_BESIDE_INTERESTS = 0.2
# Picked interests count until the reader's own events outnumber this.
INTERESTS_LAST = 60


def with_novelty(strategy: Strategy, share: float) -> Strategy:
    """Serve this share of novel items, whatever the model predicts."""
    if strategy.preference is None:
        return strategy
    return replace(strategy, preference=lambda *_: min(share, MOST_NOVEL), blend=odds)


def with_boosts(strategy: Strategy, ids: Ints, factors: Floats) -> Strategy:
    """Multiply these items' odds. The strategy's scores must be log odds."""
    raised = ids[factors > 1]

    def retrieve(situation: Situation, reach: float) -> list[Lookup]:
        drawn = situation.rng.permutation(raised)[:BOOSTED_CANDIDATES]
        return [*strategy.retrieve(situation, reach), Named(drawn)]

    def score(pool: Pool) -> Floats:
        lift = np.append(np.log(factors), 0.0)[places_in(ids, pool.items.ids)]
        return strategy.score(pool) + lift

    return replace(strategy, retrieve=retrieve, score=score)


def with_fair_sources(
    strategy: Strategy, latest: Ints, sources_of: Callable[[Ints], Ints]
) -> Strategy:
    """Keep a busy source from burying a quiet one. Source 0 is none, and scores are log odds."""

    def retrieve(situation: Situation, reach: float) -> list[Lookup]:
        request = situation.request
        had = np.concatenate([request.served, request.passed_over, request.history.items])
        return [
            *strategy.retrieve(situation, reach),
            Named(latest[~np.isin(latest, had)][:LATEST_CANDIDATES]),
        ]

    def score(pool: Pool) -> Floats:
        scores, sources = strategy.score(pool), sources_of(pool.items.ids)
        order = np.lexsort((-scores, sources))
        ahead = np.empty(len(order))
        ahead[order] = np.arange(len(order)) - np.searchsorted(sources[order], sources[order])
        # An item from no source stands with each source's second best.
        return scores - SOURCE_CROWDING * np.log1p(np.where(sources, ahead, 1))

    return replace(strategy, retrieve=retrieve, score=score)


def with_interests(history: History, categories: Sequence[int], now: float) -> History:
    """The history as if the reader had spent a while in each category the day before it began.

    Those visits are to no item, so no reason can claim that the reader opened something.
    """
    if not categories or len(history.times) > INTERESTS_LAST:
        return history
    count = len(categories) * VISITS_PER_INTEREST
    start = (history.times[0] if len(history.times) else now) - DAY
    picked = History(
        items=np.full(count, -1),
        times=start + 120.0 * np.arange(count),
        actions=np.full(count, Action.WATCH, np.int64),
        categories=np.tile(np.array(categories, np.int64), VISITS_PER_INTEREST),
        incongruity=np.zeros(count),
    )
    names = [field.name for field in fields(History)]
    return History(*(np.r_[getattr(picked, name), getattr(history, name)] for name in names))
