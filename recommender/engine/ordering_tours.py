"""Compiled local search for a long path, which it treats as a closed tour.

Two extra nodes, tied together, close the path: one stands before the first item and carries the
seam, and the other stands after the last.
"""

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel

LEAST_GAIN = 1e-10


@kernel
def tour_weights(distances: Floats, entry: Floats) -> Floats:
    count = len(distances)
    largest = 1e-300
    for i in range(count):
        largest = max(largest, abs(entry[i]))
        for j in range(i):
            largest = max(largest, abs(distances[i, j]), abs(distances[j, i]))
    weights = np.zeros((count + 2, count + 2))
    for i in range(count):
        weights[count, i] = weights[i, count] = entry[i] / largest
        for j in range(i):
            weights[i, j] = weights[j, i] = (distances[i, j] + distances[j, i]) * (0.5 / largest)
    weights[count, count + 1] = weights[count + 1, count] = 4.0 * count
    for i in range(count + 2):
        weights[i, i] = -np.inf
    return weights


@kernel
def level(weights: Floats, sweeps: int) -> None:
    size = len(weights)
    price = np.zeros(size)
    for _ in range(sweeps):
        for i in range(size):
            first = second = third = -np.inf
            for j in range(size):
                value = weights[i, j] - price[j]
                third = max(third, min(second, value))
                second = max(second, min(first, value))
                first = max(first, value)
            price[i] = (second + third) / 2
    for i in range(size):
        for j in range(size):
            weights[i, j] -= price[i] + price[j]


@kernel
def improve(weights: Floats, width: int, kicks: int) -> Ints:
    size = len(weights)
    tour = np.arange(-1, size - 1)
    tour[0], tour[-1] = size - 2, size - 1
    better = True
    while better:
        better = False
        for i in range(size - 3):
            for j in range(i + 2, size - 1):
                a, b, c, d = tour[i], tour[i + 1], tour[j], tour[j + 1]
                if weights[a, c] + weights[b, d] - weights[a, b] - weights[c, d] > LEAST_GAIN:
                    for n in range((j - i) // 2):
                        tour[i + 1 + n], tour[j - n] = tour[j - n], tour[i + 1 + n]
                    better = True
    return tour[1:-1]
