"""Proven answers to compare orders with. They share no code with the engine."""

import numpy as np
from numba import njit
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from recommender.engine.arrays import Floats


def longest_path(distances: Floats) -> float:
    """The optimum's length, by an integer programme that forbids subtours as they appear."""
    closed = np.pad(distances, (0, 1))  # a node at no distance from any item closes the path
    size = len(closed)
    first, second = np.triu_indices(size, 1)
    edges = np.tile(np.arange(len(first)), 2)
    degrees = coo_array((np.ones(len(edges)), (np.concatenate([first, second]), edges)))
    constraints = [LinearConstraint(degrees, 2, 2)]
    lengths = closed[first, second]
    while True:
        answer = milp(
            -lengths,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=constraints,
            options={"mip_rel_gap": 0},
        )
        if not answer.success:
            raise RuntimeError(f"no proven optimum: {answer.message}")
        used = answer.x > 0.5
        graph = coo_array((np.ones(size), (first[used], second[used])), shape=(size, size))
        loops, labels = connected_components(graph, directed=False)
        if loops == 1:
            return float(lengths[used].sum())
        for loop in range(loops):
            inside = labels == loop
            constraints.append(
                LinearConstraint(inside[first] & inside[second], 0, inside.sum() - 1)
            )


@njit(cache=True)
def exhaustive(distances: Floats, lengths: Floats) -> tuple[float, Floats]:
    """The longest of all sequences, and the share of them that do not beat each of `lengths`."""
    count = len(distances)
    order, swaps = np.arange(count), np.zeros(count, np.int64)
    longest, longer, sequences = -np.inf, np.zeros(len(lengths)), 0
    level = 0
    while level < count:  # Heap's algorithm: one swap leads to each next permutation
        if level == 0 and order[0] < order[-1]:  # a sequence and its reverse count once
            total = 0.0
            for place in range(1, count):
                total += distances[order[place - 1], order[place]]
            longest = max(longest, total)
            for rival in range(len(lengths)):
                longer[rival] += total > lengths[rival] + 1e-9
            sequences += 1
        if swaps[level] < level:
            other = swaps[level] if level % 2 else 0
            order[other], order[level] = order[level], order[other]
            swaps[level] += 1
            level = 0
        else:
            swaps[level] = 0
            level += 1
    return longest, 1 - longer / sequences
