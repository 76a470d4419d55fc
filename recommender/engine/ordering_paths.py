"""Compiled builders of long paths: Algorithm 1, and the exact dynamic programme."""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel


@kernel
def all_finite(matrix: Floats) -> bool:
    finite = True
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            finite &= abs(matrix[row, column]) < np.inf
    return finite


@kernel
def best_greedy(distances: Floats) -> Ints:
    """Algorithm 1. Ties go to the lower index, and to the earlier start."""
    count = len(distances)
    best = np.empty(count, np.int64)
    path = np.empty(count, np.int64)
    longest = -np.inf
    for start in range(count):
        for place in range(count):
            path[place] = place
        length = 0.0
        chosen = start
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
        if start == 0 or length > longest:
            longest = length
            best, path = path, best
    return best


@kernel
def exact_path(distances: Floats, entry: Floats) -> Ints:
    """Held-Karp: the longest path, counting `entry[first item]`."""
    count = len(distances)
    everything = (1 << count) - 1
    # reach[used, item]: the longest path through the set `used` that then steps to `item`.
    reach = np.empty((everything + 1, count))
    for item in range(count):
        reach[0, item] = entry[item]
    for used in range(1, everything):
        for item in range(count):
            reach[used, item] = -np.inf
        for last in range(count):
            if used >> last & 1:
                length = reach[used ^ (1 << last), last]
                for item in range(count):
                    reach[used, item] = max(reach[used, item], length + distances[last, item])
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
def orient(distances: Floats, order: Ints) -> None:
    """Turn `order` in place to start at its lower end, unless that way is shorter."""
    count = len(order)
    loss = size = 0.0
    for place in range(1, count):
        forward = distances[order[place - 1], order[place]]
        loss += forward - distances[order[place], order[place - 1]]
        size += abs(forward)
    # A matrix made in float32 is symmetric only up to its rounding.
    if count > 1 and order[0] > order[-1] and loss <= 1e-7 * size:
        for place in range(count // 2):
            order[place], order[-1 - place] = order[-1 - place], order[place]
