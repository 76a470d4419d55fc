"""Compiled builders of long paths: Algorithm 1, and the exact dynamic programme."""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel
from recommender.engine.lanes import larger, load, plus, repeat, store

EXACT_UP_TO = 12
LANES = 16  # one for each item; a power of two compiles to much faster code

trailing_zeros: Any = numbers.trailing_zeros


@kernel
def all_finite(matrix: Floats) -> bool:
    finite = True
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            finite &= abs(matrix[row, column]) < np.inf
    return finite


@kernel
def best_greedy(distances: Floats, weights: Floats, allowance: float) -> Ints:
    """Algorithm 1. Ties go to the lower index, and to the earlier start.

    A start is given up once the negative `weights` on its path pass `allowance`. If all are, the
    answer is the items as they came.
    """
    count = len(distances)
    best = np.arange(count)
    path = np.empty(count, np.int64)
    longest = -np.inf
    for start in range(count):
        for place in range(count):
            path[place] = place
        length, left, chosen = 0.0, allowance, start
        for place in range(count):
            # The unused items stay behind the path, in rising order.
            item = path[chosen]
            for later in range(chosen, place, -1):
                path[later] = path[later - 1]
            path[place] = item
            farthest = -np.inf
            for later in range(place + 1, count):
                if distances[item, path[later]] > farthest:
                    farthest, chosen = distances[item, path[later]], later
            if place + 1 < count:
                length += farthest
                left += min(weights[item, path[chosen]], 0.0)
                if left < 0:
                    break
        if length > longest and not left < 0:
            longest = length
            best, path = path, best
    return best


@kernel
def exact_path(distances: Floats, entry: Floats) -> Ints:
    """Held-Karp: the longest path, counting `entry[first item]`, of at most LANES items."""
    count = len(distances)
    everything = (1 << count) - 1
    steps = np.zeros((count + 1, LANES))
    for item in range(count):
        steps[count, item] = entry[item]
        for last in range(count):
            steps[last, item] = distances[last, item]
    # reach[used, item]: the longest path through the set `used` that then steps to `item`.
    reach = np.empty((everything + 1, LANES))
    store(reach, 0, load(steps, count, LANES))
    # Sets of one size go together, so that the processor can predict the innermost loop.
    for size in range(1, count):
        used = (1 << size) - 1
        while used < everything:
            lengths = repeat(-np.inf, LANES)
            members = used
            for _ in range(size):
                last = trailing_zeros(members)
                members &= members - 1
                so_far = repeat(reach[np.uint64(used ^ (1 << last)), np.uint64(last)], LANES)
                lengths = larger(plus(so_far, load(steps, last, LANES)), lengths)
            store(reach, used, lengths)
            carried = used + (used & -used)  # Gosper's step to the next set of this size
            used = carried | (used ^ carried) >> (trailing_zeros(used) + 2)
    order = np.empty(count, np.int64)
    used = everything
    for place in range(count - 1, -1, -1):
        longest = -np.inf
        for last in range(count):
            if used >> last & 1:
                length = reach[used ^ (1 << last), last]
                if place + 1 < count:
                    length += distances[last, order[place + 1]]
                if length >= longest:
                    longest, order[place] = length, last
        used ^= 1 << order[place]
    return order


@kernel
def longer_way(distances: Floats, entry: Floats, order: Ints) -> float:
    """Turn `order` in place if that is longer, and return its length, counting `entry`."""
    forward, backward = entry[order[0]], entry[order[-1]]
    for place in range(1, len(order)):
        forward += distances[order[place - 1], order[place]]
        backward += distances[order[place], order[place - 1]]
    if backward > forward:
        _turn(order)
    return max(forward, backward)


@kernel
def _turn(order: Ints) -> None:
    for place in range(len(order) // 2):
        order[place], order[-1 - place] = order[-1 - place], order[place]


@kernel
def orient(distances: Floats, order: Ints) -> None:
    """Turn `order` in place to start at its lower end, unless that way is shorter."""
    loss = 0.0
    for place in range(1, len(order)):
        loss += (
            distances[order[place - 1], order[place]] - distances[order[place], order[place - 1]]
        )
    if len(order) > 1 and order[0] > order[-1] and loss <= 0:
        _turn(order)
