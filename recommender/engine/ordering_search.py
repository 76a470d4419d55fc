"""Iterated 3-opt: improve a closed tour, kick it out of its local optimum, and improve it again.

A `ring` (3, nodes) holds the tour, each node's place in it, and a stack of the nodes to look at.
"""

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints
from recommender.engine.compiled import kernel

TOUR, PLACE, STACK = 0, 1, 2
LEAST_GAIN = 1e-10
LONGEST_STRETCH = 6


@kernel
def _beside(ring: Ints, node: int, step: int) -> int:
    place = ring[PLACE, node] + step
    return ring[TOUR, 0 if place == ring.shape[1] else place]


@kernel
def _steps(ring: Ints, start: int, end: int, step: int) -> int:
    """How far `end` lies from `start`, going round in the direction `step`."""
    steps = (ring[PLACE, end] - ring[PLACE, start]) * step
    return steps + ring.shape[1] if steps < 0 else steps


@kernel
def _exchange(ring: Ints, a: int, b: int, c: int, d: int) -> None:
    """Replace the edges a-b and c-d, which point the same way round, with a-c and b-d."""
    if _beside(ring, a, 1) != b:
        a, b, c, d = b, a, d, c
    low, high = ring[PLACE, b], ring[PLACE, c]
    if low > high:
        low, high = ring[PLACE, d], ring[PLACE, a]
    while low < high:
        one, other = ring[TOUR, low], ring[TOUR, high]
        ring[TOUR, low], ring[TOUR, high] = other, one
        ring[PLACE, other], ring[PLACE, one] = low, high
        low, high = low + 1, high - 1


@kernel
def _move(weights: Floats, neighbours: Ints, ring: Ints, b: int) -> tuple[float, tuple[int, ...]]:
    """Make the first gainful move that cuts a-b, c-d, e-f and joins b-c, d-e, f-a.

    Returns its gain, or 0, and the nodes that it touched.
    """
    for step in (1, -1):
        a = _beside(ring, b, -step)
        for rank in range(neighbours.shape[1]):
            c = neighbours[b, rank]
            first_gain = weights[b, c] - weights[a, b]
            if first_gain <= LEAST_GAIN:
                break
            span = _steps(ring, b, c, step)
            if span == 1:
                continue
            for side in (-step, step):
                d = _beside(ring, c, side)
                if d == a:
                    continue
                open_gain = first_gain - weights[c, d]
                if side != step and open_gain + weights[d, a] > LEAST_GAIN:
                    _exchange(ring, a, b, d, c)
                    return open_gain + weights[d, a], (a, b, c, d, c, d)
                for other_rank in range(neighbours.shape[1]):
                    e = neighbours[d, other_rank]
                    second_gain = open_gain + weights[d, e]
                    if second_gain <= LEAST_GAIN:
                        break
                    inside = _steps(ring, b, e, step) < span
                    if e in (a, c) or (side == step and not inside):
                        continue
                    f = _beside(ring, e, step if inside else -step)
                    gain = second_gain - weights[e, f] + weights[f, a]
                    if gain > LEAST_GAIN and f != d:
                        if side == step:  # the stretches b..e and f..c change places
                            _exchange(ring, a, b, c, d)
                            _exchange(ring, a, c, f, e)
                            _exchange(ring, c, e, b, d)
                        else:
                            _exchange(ring, a, b, d, c)
                            _exchange(ring, a, d, f, e)
                        return gain, (a, b, c, d, e, f)
                    f = _beside(ring, e, -step)
                    gain = second_gain - weights[e, f] + weights[f, a]
                    if gain > LEAST_GAIN and side == step and e != b:  # both turn where they are
                        _exchange(ring, a, b, f, e)
                        _exchange(ring, b, e, c, d)
                        return gain, (a, b, c, d, e, f)
    return 0.0, (b, b, b, b, b, b)


@kernel
def _push(ring: Ints, stacked: Bools, height: int, node: int) -> int:
    if stacked[node]:
        return height
    stacked[node], ring[STACK, height] = True, node
    return height + 1


@kernel
def _descend(weights: Floats, neighbours: Ints, ring: Ints, stacked: Bools, height: int) -> float:
    """Make moves around the stacked nodes until none gains. Returns the whole gain."""
    total = 0.0
    while height:
        height -= 1
        stacked[ring[STACK, height]] = False
        gain, touched = _move(weights, neighbours, ring, ring[STACK, height])
        if gain:
            total += gain
            for node in touched:
                height = _push(ring, stacked, height, node)
    return total


@kernel
def improve(weights: Floats, neighbours: Ints, tour: Ints, kicks: int) -> float:
    """Improve `tour` in place, and return its weight."""
    size = len(tour)
    ring = np.empty((3, size), np.int64)
    stacked = np.ones(size, np.bool_)
    best, weight, height = -np.inf, 0.0, size
    for place in range(size):
        ring[TOUR, place], ring[PLACE, tour[place]], ring[STACK, place] = tour[place], place, place
        weight += weights[tour[place - 1], tour[place]]
    random = 1
    for _ in range(kicks + 1):
        weight += _descend(weights, neighbours, ring, stacked, height)
        if weight > best - LEAST_GAIN:
            best = weight
            for place in range(size):
                tour[place] = ring[TOUR, place]
        for place in range(size):
            ring[TOUR, place], ring[PLACE, tour[place]] = tour[place], place
        # The kick turns three stretches in a row. A fixed generator keeps the order repeatable.
        weight, height = best, 0
        random = random * 48271 % 2147483647
        cut = random % size
        a, b = tour[cut - 1], tour[cut]
        for _ in range(3):
            random = random * 48271 % 2147483647
            cut = (cut + 1 + random % min(size // 3 - 1, LONGEST_STRETCH)) % size
            c, d = tour[cut - 1], tour[cut]
            weight += weights[a, c] + weights[b, d] - weights[a, b] - weights[c, d]
            _exchange(ring, a, b, c, d)
            for node in (a, b, c, d):
                height = _push(ring, stacked, height, node)
            a, b = b, d
    return best
