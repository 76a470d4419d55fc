"""The candidates of one request, and how each stands to the reader."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints, Vectors
from recommender.engine.candidates import Items
from recommender.engine.situation import Situation
from recommender.engine.tally import first_known, site_clock

# An item is a disliked one's neighbour from the first cosine if nothing that the reader took
# is closer, and from the second in any case.
NEIGHBOUR, CLOSE_NEIGHBOUR = 0.4, 0.7
DUPLICATE = 0.96  # the cosine from which two items are one story
LATEST_SERVED = 30
BUSY = 500  # readers of all the candidates together


@dataclass
class Pool:
    situation: Situation
    items: Items

    def __len__(self) -> int:
        return len(self.items.ids)

    @property
    def quiet(self) -> float:
        """1 on a site with no traffic to go by, falling to 0 on a busy one."""
        return max(1 - float(self.items.popularity.sum()) / BUSY, 0.0)

    @cached_property
    def clock(self) -> float:
        return site_clock(self.items.trend, self.situation.request.now)

    @cached_property
    def published(self) -> Floats:
        return first_known(self.items)

    @cached_property
    def cosines(self) -> Vectors:
        """(candidates, anchors)"""
        if self.situation.anchored is None:
            return np.empty((len(self), 0), np.float32)
        return self.items.vectors @ self.situation.anchored.vectors.T

    @cached_property
    def closeness(self) -> Vectors:
        """The cosine to the closest anchor."""
        return self.cosines.max(axis=1, initial=0)

    @cached_property
    def aversion(self) -> Vectors:
        """The cosine to the closest disliked item."""
        taste = self.situation.taste
        if taste is None or not len(taste.disliked):
            return np.zeros(len(self), np.float32)
        return (self.items.vectors @ taste.disliked.T).max(axis=1)

    @cached_property
    def shunned(self) -> Bools:
        return self.aversion > np.clip(self.closeness, NEIGHBOUR, CLOSE_NEIGHBOUR)

    @cached_property
    def repeats(self) -> Bools:
        """Copies of an item that the reader lately took, or was served in this scroll."""
        closest, served = self.closeness, self.situation.request.served
        if len(served):
            shown = self.situation.catalog.describe(served[-LATEST_SERVED:]).vectors
            closest = np.maximum(closest, (self.items.vectors @ shown.T).max(axis=1, initial=0))
        return closest >= DUPLICATE

    @cached_property
    def codes(self) -> Ints:
        """The code of each item's category in the reader's visits, or -1 if it has none."""
        habits = self.situation.habits
        if habits is None:
            return np.full(len(self), -1)
        return places_in(habits.visits.categories, self.items.categories)

    @cached_property
    def groups(self) -> Ints:
        """The items' categories, numbered from 0."""
        return np.unique(self.items.categories, return_inverse=True)[1]

    @cached_property
    def familiar(self) -> Bools:
        habits = self.situation.habits
        return np.append(habits.familiar if habits else [], False).astype(bool)[self.codes]

    @cached_property
    def novel(self) -> Bools:
        """Which list each item is in: N if true, else S."""
        situation = self.situation
        if situation.request.strategy.preference is None:
            return np.zeros(len(self), bool)
        if situation.split_by_category:
            return ~self.familiar & ~self.shunned
        # The half that is farther from the history, or for a newcomer the less read half.
        nearness = self.closeness if situation.anchored else self.items.trend[:, 0]
        order = np.lexsort((situation.rng.random(len(self)), nearness, self.shunned))
        novel = np.zeros(len(self), bool)
        novel[order[: np.count_nonzero(~self.shunned) // 2]] = True
        return novel

    @cached_property
    def times_passed_over(self) -> Floats:
        rows = places_in(self.items.ids, self.situation.request.passed_over)
        return np.bincount(rows[rows >= 0], minlength=len(self)).astype(np.float64)


def places_in(distinct: Ints, wanted: Ints) -> Ints:
    """The place of each wanted value among the distinct ones, or -1."""
    if not len(distinct):
        return np.full(len(wanted), -1)
    order = np.argsort(distinct)
    places = order[np.minimum(np.searchsorted(distinct[order], wanted), len(order) - 1)]
    return np.where(distinct[places] == wanted, places, -1)
