"""A catalog held in arrays and searched exactly, for replay and tests."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints, Vectors
from recommender.engine.candidates import (
    SHUFFLE_FACTOR,
    SHUFFLE_RANGE,
    CoVisits,
    Items,
    Lookup,
    Named,
    Nearest,
    Sample,
    Top,
)
from recommender.engine.tally import Log, RunningTally


def as_stored(vectors: Vectors) -> Vectors:
    """The vectors at the half precision in which the database keeps them."""
    return vectors.astype(np.float16).astype(np.float32)


class MemoryCatalog:
    """The catalog as one reader sees it at one moment. `move_to` sets both.

    The popularity and trend of `items` are replaced by those of the log. An item can be served
    after its time in `available`.
    """

    def __init__(self, items: Items, log: Log, available: Floats | None = None) -> None:
        self.tally = RunningTally(log, items.ids)
        self.items = replace(
            items,
            vectors=as_stored(items.vectors),
            popularity=self.tally.popularity,
            trend=self.tally.trend,
        )
        self._available = np.full(len(items.ids), -np.inf) if available is None else available
        self._shuffle = items.ids * SHUFFLE_FACTOR % SHUFFLE_RANGE
        self._category_ids, self._category_codes = np.unique(items.categories, return_inverse=True)
        self._members: dict[int, Ints] = {}
        self.move_to(np.inf, np.empty(0, np.int64))

    def move_to(self, now: float, seen: Ints) -> None:
        """Know only what came before `now`, for a reader who has had the items in `seen`."""
        self.tally.move_to(now)
        self.servable: Bools = self._available < now
        counts = np.bincount(self._category_codes[self.servable])
        held = np.flatnonzero(counts)
        self._sizes = dict(
            zip(self._category_ids[held].tolist(), counts[held].tolist(), strict=True)
        )
        self.servable[self.rows(seen)] = False
        self._answers: dict[bytes, Items] = {}

    def rows(self, ids: Ints) -> Ints:
        """Where these items are in the arrays. Unknown ids are left out."""
        rows = np.searchsorted(self.items.ids, ids)
        inside = rows < len(self.items.ids)
        return rows[inside][self.items.ids[rows[inside]] == ids[inside]]

    def category_sizes(self) -> Mapping[int, int]:
        return self._sizes

    def describe(self, ids: Ints) -> Items:
        return self._take(self.rows(ids))

    def co_visits(self, anchors: Ints) -> CoVisits:
        return self.tally.co_visits(self.items.ids[self.rows(anchors)])

    def search(self, lookups: Sequence[Lookup], exclude: Ints) -> Items:
        # Strategies compared at one moment mostly ask the same.
        if (question := pickle.dumps((lookups, exclude))) not in self._answers:
            self._answers[question] = self._search(lookups, exclude)
        return self._answers[question]

    def _search(self, lookups: Sequence[Lookup], exclude: Ints) -> Items:
        allowed = self.servable.copy()
        allowed[self.rows(exclude)] = False
        found = [self._find(lookup, allowed) for lookup in lookups]
        return self._take(np.concatenate([np.empty(0, np.int64), *found]))

    def _take(self, rows: Ints) -> Items:
        rows = np.unique(rows)
        return Items(*(getattr(self.items, field.name)[rows] for field in fields(Items)))

    def _find(self, lookup: Lookup, allowed: Bools) -> Ints:
        if isinstance(lookup, Named):
            rows = self.rows(lookup.ids)
            return rows[allowed[rows]]
        if lookup.within is None:
            groups = [np.flatnonzero(allowed)]
        elif not isinstance(lookup, Nearest) and lookup.per_category:
            members = (self._rows_of(category) for category in lookup.within)
            groups = [rows[allowed[rows]] for rows in members]
        else:
            inside = np.isin(self._category_ids, lookup.within)[self._category_codes]
            groups = [np.flatnonzero(allowed & inside)]
        best = [highest(rows, self._values(lookup, rows), lookup.limit) for rows in groups]
        return np.concatenate([np.empty(0, np.int64), *best])

    def _rows_of(self, category: int) -> Ints:
        if category not in self._members:
            self._members[category] = np.flatnonzero(self.items.categories == category)
        return self._members[category]

    def _values(self, lookup: Nearest | Sample | Top, rows: Ints) -> np.ndarray:
        match lookup:
            case Nearest(vector=vector):
                return (self.items.vectors @ vector)[rows]
            case Sample(start=start):
                return -((self._shuffle[rows] - start) & (SHUFFLE_RANGE - 1))
        column = getattr(self.items, lookup.by)
        return column[rows, 0] if lookup.by == "trend" else column[rows]


def highest(rows: Ints, values: np.ndarray, limit: int) -> Ints:
    """Those of these rising rows with the highest values, best first. Ties go to the later."""
    if len(rows) > limit > 0:
        bar = np.partition(values, -limit)[-limit]
        above = np.flatnonzero(values > bar)
        kept = np.concatenate([np.flatnonzero(values == bar)[len(above) - limit :], above])
        rows, values = rows[kept], values[kept]
    return rows[np.argsort(values, kind="stable")[::-1][:limit]]
