"""Turn the search for a long path into one for a heavy closed tour.

Two extra nodes, tied together, close the path. With k items, node k stands before the first and
carries the seam, and node k + 1 stands after the last.
"""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel

NODE_BITS = (1 << 24) - 1


@kernel
def tour_weights(distances: Floats, entry: Floats) -> tuple[Floats, float]:
    """Symmetric weights scaled to [0, 1], and the most that symmetry moved any of them."""
    count = len(distances)
    weights = np.zeros((count + 2, count + 2))
    # Everything is halved first, so that no sum can overflow.
    low, high, skew = np.inf, -np.inf, 0.0
    low_entry, high_entry = np.inf, -np.inf
    for i in range(count):
        low_entry, high_entry = min(low_entry, entry[i] / 2), max(high_entry, entry[i] / 2)
        for j in range(i):
            there, back = distances[i, j] / 4, distances[j, i] / 4
            weights[i, j] = there + back
            low, high = min(low, there + back), max(high, there + back)
            skew = max(skew, abs(there - back))
    unit = 1 / max(high - low, high_entry - low_entry, 1e-300)
    for i in range(count):
        weights[count, i] = weights[i, count] = (entry[i] / 2 - low_entry) * unit
        for j in range(i):
            weights[i, j] = weights[j, i] = (weights[i, j] - low) * unit
    weights[count, count + 1] = weights[count + 1, count] = 2.0 * count  # never worth cutting
    for i in range(count + 2):
        weights[i, i] = -np.inf
    return weights, skew * unit


@kernel
def heaviest_edges(weights: Floats, width: int) -> Ints:
    """(nodes, width): each node's best neighbours, best first."""
    size = len(weights)
    neighbours = np.empty((size, width), np.int64)
    keys = np.empty(size, np.int64)
    for i in range(size):
        # A key is a rounded weight and then a node. Near-ties fall differently in each row, or
        # copies of one item would all list the same neighbours.
        shuffle = i * 40503 & NODE_BITS
        for j in range(size):
            keys[j] = np.int64((max(weights[i, j], -64.0) + 64) * 2048) << 24 | j ^ shuffle
        keys[i] = 0
        taken = 1 << 62
        for rank in range(width):
            best = 0
            for j in range(size):
                best = max(best, keys[j] if keys[j] < taken else 0)
            neighbours[i, rank], taken = best & NODE_BITS ^ shuffle, best
    return neighbours


@kernel
def first_tour(weights: Floats) -> Ints:
    """From the tie, always follow the heaviest edge to a new node."""
    size = len(weights)
    tour = np.empty(size, np.int64)
    tour[0], tour[1] = size - 1, size - 2
    for place in range(2, size):
        tour[place] = place - 2
    for place in range(2, size):
        chosen, heaviest = place, -np.inf
        for later in range(place, size):
            if weights[tour[place - 1], tour[later]] > heaviest:
                chosen, heaviest = later, weights[tour[place - 1], tour[later]]
        tour[place], tour[chosen] = tour[chosen], tour[place]
    return tour


@kernel
def open_tour(tour: Ints) -> Ints:
    """The items of a tour, from the seam onwards."""
    size = len(tour)
    start = 0
    while tour[start] != size - 2:
        start += 1
    step = 1 if tour[start - 1] == size - 1 else -1
    path = np.empty(size - 2, np.int64)
    for place in range(size - 2):
        path[place] = tour[(start + step * (place + 1)) % size]
    return path
