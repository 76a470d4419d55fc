"""Node prices, which show local search where to look and bound the best tour."""

import math

import numpy as np
from numpy.typing import NDArray

from recommender.engine.arrays import Floats
from recommender.engine.compiled import kernel, simd_kernel

FIRST_SHARPNESS = 4.0  # an edge's odds of being used are exp(sharpness * weight)
STAGES = 8
SWEEPS = 3
BLOCK = 8


def level(weights: Floats) -> float:
    """Charge each node of `tour_weights` a price, in place, so about two edges stay positive.

    An outlier is the farthest item from nearly all others, yet only two can stand beside it. Every
    tour pays each price twice, so the best tour stays the best, but now a node's heaviest edges
    are its likely neighbours. Returns the sum of the positive edges, which no tour can pass.
    """
    exponents = np.multiply(weights, FIRST_SHARPNESS, dtype=np.float32)
    exponents[-1, -2] = exponents[-2, -1] = -np.inf  # the tie is taken for granted
    odds = np.exp(exponents)
    return _charge(weights, _prices(odds, FIRST_SHARPNESS))


@simd_kernel
def _prices(odds: NDArray[np.float32], sharpness: float) -> Floats:
    """Rescale each node's odds until it expects two edges, square all odds, and repeat.

    Soft choices first let whole clusters settle their prices, where sharp ones would get stuck.
    """
    size = len(odds)
    prices = np.zeros(size)
    scales, ratios = np.empty(size, np.float32), np.empty(size, np.float32)
    one, least, most = np.float32(1), np.float32(1e-12), np.float32(1e12)
    for _ in range(STAGES):
        scales[:] = one
        for sweep in range(SWEEPS):
            # Rows of one block do not wait for each other, so the processor overlaps them.
            for block in range(0, size, BLOCK):
                for i in range(block, min(block + BLOCK, size)):
                    edges, own = least, scales[i]
                    for j in range(size):
                        scaled = odds[i, j] * scales[j] * own
                        edges += scaled / (one + scaled)
                    ratios[i] = np.float32(2 if i < size - 2 else 1) / edges
                for i in range(block, min(block + BLOCK, size)):
                    # Overshooting, once the ratio is near 1, saves sweeps.
                    ratio = ratios[i] * (np.sqrt(ratios[i]) if sweep else one)
                    scales[i] = min(max(scales[i] * ratio, least), np.float32(1e6))
        for i in range(size):
            own = scales[i]
            prices[i] -= math.log(own) / sharpness
            for j in range(size):
                scaled = max(odds[i, j] * scales[j] * own, np.float32(1e-8))
                odds[i, j] = min(scaled * scaled, most)
            odds[i, i] = 0
        odds[-1, -2] = odds[-2, -1] = 0
        sharpness *= 2
    return prices


@kernel
def _charge(weights: Floats, prices: Floats) -> float:
    ceiling = 0.0
    for i in range(len(weights)):
        for j in range(len(weights)):
            weights[i, j] -= prices[i] + prices[j]
        for j in range(i):
            ceiling += max(weights[i, j], 0.0)
    return ceiling
