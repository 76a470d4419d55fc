"""Which candidates each strategy asks the catalog for.

`reach` is 1 for a page of 10 and grows with its root. Every plan has a lookup over the whole
catalog for more than a page, so a pool no larger than a page means that nothing else is left.
"""

from math import ceil

import numpy as np

from recommender.engine.candidates import SHUFFLE_RANGE, Lookup, Named, Nearest, Sample, Top
from recommender.engine.covisits import LATELY, NEAR, NEXT
from recommender.engine.situation import Situation
from recommender.engine.taste import unit

MOST_SPLIT = 12  # categories that one lookup may be split over
FAVOURITES = 5
PAGES_AHEAD = 5
PAPER_SIMILAR = 50  # how many of the closest items the paper's S is drawn from


def newest(situation: Situation, reach: float) -> list[Lookup]:
    return [Top("published", ceil(10 * PAGES_AHEAD * reach))]


def popular(situation: Situation, reach: float) -> list[Lookup]:
    return [Top("popularity", ceil(10 * PAGES_AHEAD * reach))]


def paper(situation: Situation, reach: float) -> list[Lookup]:
    """Section 4.5: similar items in familiar categories, and incongruous ones outside them."""
    outside = situation.unfamiliar if situation.split_by_category else None
    lookups = [
        Top("published", _over_a_page(situation, 11 * reach)),
        Top("incongruity", _over_a_page(situation, 30 * reach), outside),
        *_sample(situation, ceil(30 * reach)),
    ]
    if situation.anchored and situation.familiar:
        centre = unit(situation.anchored.vectors.mean(axis=0))
        lookups.append(Nearest(centre, ceil(PAPER_SIMILAR * reach), situation.familiar))
    return lookups


def adaptive(situation: Situation, reach: float) -> list[Lookup]:
    lookups: list[Lookup] = [
        Top("trend", _over_a_page(situation, 45 * reach)),
        Top("popularity", ceil(20 * reach)),
        Top("published", ceil(20 * reach)),
        *_sample(situation, ceil((24 if situation.habits else 72) * reach)),
    ]
    if situation.split_by_category:
        # The first two see to it that neither list runs out while the catalog could fill it.
        favourites = situation.familiar[:FAVOURITES]
        lookups += [
            Top("trend", _over_a_page(situation, 12 * reach), situation.familiar),
            Top("trend", _over_a_page(situation, 20 * reach), situation.unfamiliar),
            Top("trend", ceil(24 * reach / len(favourites)), favourites, per_category=True),
        ]
    if situation.anchored:
        interests = situation.anchored.interests(3)
        limits = {1: (90,), 2: (60, 30), 3: (50, 20, 20)}[len(interests)]
        lookups += [
            Nearest(vector, ceil(limit * reach))
            for vector, limit in zip(interests, limits, strict=True)
        ]
    return lookups + _co_visited(situation, ceil(70 * reach))


def _over_a_page(situation: Situation, limit: float) -> int:
    return max(ceil(limit), situation.request.size + 1)


def _sample(situation: Situation, total: int) -> list[Lookup]:
    """A draw from the unfamiliar categories, by which any item can surface."""
    within = situation.unfamiliar or sorted(situation.sizes)
    if not within:
        return []
    start = int(situation.rng.integers(SHUFFLE_RANGE))
    if len(within) > MOST_SPLIT:
        return [Sample(start, total, within, per_category=False)]
    return [Sample(start, ceil(total / len(within)), within)]


def _co_visited(situation: Situation, limit: int) -> list[Lookup]:
    if situation.co_visits is None:
        return []
    places, pairs = situation.co_visits
    strength = pairs.weights[:, NEXT] + pairs.weights[:, NEAR] + pairs.weights[:, LATELY]
    share = strength / (np.bincount(places, strength)[places] + 10) / (places + 1)
    others, inverse = np.unique(pairs.others, return_inverse=True)
    totals = np.bincount(inverse, share)
    totals[np.isin(others, situation.request.history.items, kind="sort")] = 0
    return [Named(others[np.argsort(-totals, kind="stable")[:limit]])]
