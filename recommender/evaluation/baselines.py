"""Trending and co-visitation, on counts as current as `adaptive`'s and tuned before the test."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.covisits import LATELY, NEAR, NEXT
from recommender.engine.memory import MemoryCatalog, highest
from recommender.engine.tally import OPENINGS
from recommender.evaluation.replay import Moment, Progress, Replay

PAGE = 10
TUNING_QUERIES = 1000
ANCHORS = 30
# How much an anchor counts beside the one after it.
DECAYS = (0.1, 0.5, 0.8, 1.0)

# Gives the ids of the page for a moment, to which the replay's catalog has been moved.
Contender = Callable[[Moment], Ints]


def best_page(catalog: MemoryCatalog, scores: Floats, size: int = PAGE) -> Ints:
    """The rows of the servable items with the highest scores."""
    rows = np.flatnonzero(catalog.servable)
    return highest(rows, scores[rows], size)


def trending(catalog: MemoryCatalog, column: int, moment: Moment) -> Ints:
    return catalog.items.ids[best_page(catalog, catalog.items.trend[:, column])]


def co_visitation(catalog: MemoryCatalog, kind: int, decay: float, moment: Moment) -> Ints:
    """Each recent item votes for its neighbours, and trending items fill the rest."""
    anchors = list(dict.fromkeys(moment.history.items[::-1].tolist()))[:ANCHORS]
    pairs = catalog.co_visits(np.array(anchors))
    by_id = np.argsort(anchors)
    places = by_id[np.searchsorted(np.sort(anchors), pairs.anchors)]
    weights = pairs.weights[:, kind]
    votes = decay**places * weights / (np.bincount(places, weights)[places] + 1)
    voted, inverse = np.unique(catalog.rows(pairs.others), return_inverse=True)
    totals = np.bincount(inverse, votes)
    kept = catalog.servable[voted] & (totals > 0)
    best = catalog.items.ids[highest(voted[kept], totals[kept], PAGE)]
    if len(best) < PAGE:
        best = np.array(
            list(dict.fromkeys([*best, *trending(catalog, 0, moment)]))[:PAGE], np.int64
        )
    return best


def baselines(replay: Replay, split: float, progress: Progress) -> dict[str, Contender]:
    catalog = replay.catalog
    grids: dict[str, list[Contender]] = {
        "trending": [partial(trending, catalog, column) for column in range(OPENINGS)],
        "co-visitation": [
            partial(co_visitation, catalog, kind, decay)
            for kind in (NEXT, NEAR, LATELY)
            for decay in DECAYS
        ],
    }
    best = tune(replay, split, grids, progress)
    return {name: grids[name][setting] for name, setting in best.items()}


def tuning_queries(replay: Replay, split: float) -> Ints:
    """Queries from the last quarter of the events before `split`."""
    times = replay.dataset.log.times
    events = replay.queries(times[int(np.searchsorted(times, split) * 0.75)])
    return replay.draw(events[times[events] < split], TUNING_QUERIES, seed=0)


def tune(
    replay: Replay, split: float, grids: Mapping[str, list[Contender]], progress: Progress
) -> dict[str, int]:
    """For each grid, the place of the contender with the most hits just before `split`."""
    hits = {name: np.zeros(len(grid)) for name, grid in grids.items()}
    for moment in replay.moments(tuning_queries(replay, split), "Tuning the rivals", progress):
        for name, grid in grids.items():
            hits[name] += [moment.item in contender(moment) for contender in grid]
    return {name: int(counts.argmax()) for name, counts in hits.items()}
