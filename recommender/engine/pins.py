"""Putting an editor's pinned items on a page."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from recommender.engine.arrays import Ints, Vectors


def free_places(wanted: Sequence[int], length: int) -> list[int]:
    """For rising wanted places, the nearest that are distinct and within the page."""
    places: list[int] = []
    for rank, place in enumerate(wanted):
        earliest = places[-1] + 1 if places else 0
        places.append(min(max(place, earliest), length - len(wanted) + rank))
    return places


def order_around(vectors: Vectors, fixed: Sequence[int], after: Vectors | None) -> Ints:
    """Swap rows that are not `fixed` for as long as that sets neighbours farther apart."""
    nothing = np.zeros(vectors.shape[1], np.float32)
    padded = np.vstack([nothing if after is None else after, vectors, nothing])
    likeness = (padded @ padded.T).tolist()
    order = list(range(len(padded)))

    def around(*places: int) -> float:
        return sum(likeness[order[p]][order[p + side]] for p in places for side in (-1, 1))

    pairs = list(combinations([row + 1 for row in range(len(vectors)) if row not in fixed], 2))
    improved = True
    while improved:
        improved = False
        for left, right in pairs:
            before = around(left, right)
            order[left], order[right] = order[right], order[left]
            if around(left, right) < before - 1e-6:
                improved = True
            else:
                order[left], order[right] = order[right], order[left]
    return np.array(order[1:-1], np.int64) - 1
