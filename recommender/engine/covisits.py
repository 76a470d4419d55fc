"""Which items readers took shortly before and after an item."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel

# The columns of a co-visit's weights.
NEXT = 0  # readers who took the other item straight after the anchor
NEAR = 1  # readers who took it within a few steps either way, the closer the heavier
LATELY = 2  # the same, forward only, among the anchor's very latest readers
PREVIOUS = 3  # readers who took it straight before the anchor
CO_VISIT_KINDS = 4

NEIGHBOURS = 40
STEPS = 8
# Only an anchor's latest readers count, which forgets at the pace of each item's own traffic.
READERS = 300
LATEST_READERS = 25


class Trails:
    """Every reader's path through the items, indexed to be read as of any event."""

    def __init__(self, users: Ints, items: Ints, item_count: int) -> None:
        by_user = np.argsort(users, kind="stable")
        places = np.empty_like(by_user)
        places[by_user] = np.arange(len(by_user))
        by_item = np.argsort(items, kind="stable")
        starts = np.searchsorted(items[by_item], np.arange(item_count + 1))
        self._paths = np.column_stack((users[by_user], items[by_user], by_user))
        self.previous = np.full(len(users), -1)  # each event's reader's event before it
        same_reader = np.diff(users[by_user]) == 0
        self.previous[by_user[1:][same_reader]] = by_user[:-1][same_reader]
        self._index = (starts, by_item, places[by_item])

    def neighbours(self, anchors: Ints, known: int) -> tuple[Ints, Ints, Floats]:
        """(anchors, others, weights) for each anchor's best pairs in the first `known` events."""
        return _neighbours(anchors, known, self._paths, *self._index)


@kernel
def _neighbours(
    anchors: Ints, known: int, paths: Ints, starts: Ints, events: Ints, places: Ints
) -> tuple[Ints, Ints, Floats]:
    room = np.minimum((starts[anchors + 1] - starts[anchors]) * 2 * STEPS, NEIGHBOURS).sum()
    owners, others = np.empty(room, np.int64), np.empty(room, np.int64)
    weights = np.empty((room, CO_VISIT_KINDS))
    sums = np.zeros((len(starts), CO_VISIT_KINDS))
    met = np.empty(READERS * 2 * STEPS, np.int64)
    filled = 0
    for anchor in anchors:
        first = starts[anchor]
        last = first + np.searchsorted(events[first : starts[anchor + 1]], known)
        count = _walk(places[max(first, last - READERS) : last][::-1], known, paths, sums, met)
        for other in _strongest(met[:count], sums):
            owners[filled], others[filled] = anchor, other
            for kind in range(CO_VISIT_KINDS):
                weights[filled, kind] = sums[other, kind]
            filled += 1
        for other in met[:count]:
            sums[other] = 0
    return owners[:filled], others[:filled], weights[:filled]


@kernel
def _walk(places: Ints, known: int, paths: Ints, sums: Floats, met: Ints) -> int:
    """Add up the items around these places, latest first. Lists them in `met`, and counts them."""
    count = 0
    for rank, place in enumerate(places):
        for there in range(max(place - STEPS, 0), min(place + STEPS + 1, len(paths))):
            step = there - place
            if step == 0 or paths[there, 0] != paths[place, 0] or paths[there, 2] >= known:
                continue
            other = paths[there, 1]
            if sums[other, NEAR] == 0:
                met[count] = other
                count += 1
            # Whole 64ths add up exactly, in single precision too.
            weight = (128 // (abs(step) + 1)) / 64
            sums[other, NEXT] += step == 1
            sums[other, PREVIOUS] += step == -1
            sums[other, NEAR] += weight
            if step > 0 and rank < LATEST_READERS:
                sums[other, LATELY] += weight
    return count


@kernel
def _strongest(met: Ints, sums: Floats) -> Ints:
    """The best of the items met, with ties going to the one met first."""
    if len(met) <= NEIGHBOURS:
        return met
    weakness = np.empty(len(met), np.int64)
    for place, other in enumerate(met):
        total = sums[other, NEXT] + sums[other, NEAR] + sums[other, LATELY]
        weakness[place] = place - int(64 * total) * len(met)
    return met[weakness < np.partition(weakness, NEIGHBOURS)[NEIGHBOURS]]
