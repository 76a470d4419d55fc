"""Explicit-duration forward-backward (Yu and Kobayashi 2003) for two alternating states.

The hidden variable is the state and the gaps left in its stay, so the last stay of a sequence
simply runs past the end. Sequence s holds the gaps `bounds[s]:bounds[s + 1]`. `stays` is a stay
table, whose cell `head` stands for all longer stays.
"""

import math

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import simd_kernel

# What the forward pass records at each gap. Each takes two columns, sensitized and then bored.
FACTOR = 0  # the gap's likelihood in the state, over its likelihood given the earlier gaps
BEGINS = 2  # given the earlier gaps, the probability that a stay begins here
IN_TAIL = 4  # given the earlier gaps, the probability of more than `head` gaps left


@simd_kernel
def forward(
    initial_bored: float, stays: Floats, likelihoods: Floats, bounds: Ints
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, each gap's predicted boredom (n,), and the trace for `backward`."""
    head = stays.shape[1] - 2
    bored = np.empty(likelihoods.shape[1])
    trace = np.empty((likelihoods.shape[1], 6))
    left = np.zeros((2, head + 1))
    leave_s, leave_b = stays[0, head] / stays[0, head + 1], stays[1, head] / stays[1, head + 1]
    total, product = 0.0, 1.0
    for sequence in range(len(bounds) - 1):
        begins_b = min(max(initial_bored, 1e-12), 1 - 1e-12)
        begins_s = 1 - begins_b
        factor_s = factor_b = tail_s = tail_b = 0.0
        for gap in range(bounds[sequence], bounds[sequence + 1]):
            left[0, head], left[1, head] = tail_s * leave_s, tail_b * leave_b
            tail_s = tail_s * (1 - leave_s) * factor_s + begins_s * stays[0, head]
            tail_b = tail_b * (1 - leave_b) * factor_b + begins_b * stays[1, head]
            in_s, in_b = tail_s, tail_b
            for cell in range(head):
                share_s = left[0, cell + 1] * factor_s + begins_s * stays[0, cell]
                share_b = left[1, cell + 1] * factor_b + begins_b * stays[1, cell]
                left[0, cell], left[1, cell] = share_s, share_b
                in_s += share_s
                in_b += share_b
            evidence = max(in_s * likelihoods[0, gap] + in_b * likelihoods[1, gap], 1e-290)
            factor_s, factor_b = likelihoods[0, gap] / evidence, likelihoods[1, gap] / evidence
            bored[gap] = in_b / (in_s + in_b)
            trace[gap, FACTOR], trace[gap, FACTOR + 1] = factor_s, factor_b
            trace[gap, BEGINS], trace[gap, BEGINS + 1] = begins_s, begins_b
            trace[gap, IN_TAIL], trace[gap, IN_TAIL + 1] = tail_s, tail_b
            begins_s, begins_b = left[1, 0] * factor_b, left[0, 0] * factor_s
            # One logarithm serves many gaps.
            product *= evidence
            if not 1e-15 < product < 1e15:
                total, product = total + math.log(product), 1.0
    return total + math.log(product), bored, trace


@simd_kernel
def backward(stays: Floats, trace: Floats, bounds: Ints) -> tuple[Floats, Floats, float]:
    """Given all gaps: each one's state (2, n), a table of stays, and the bored first gaps."""
    head = stays.shape[1] - 2
    posterior = np.empty((2, len(trace)))
    counts = np.zeros((2, head + 2))
    ahead = np.empty((2, 2, head + 1))
    leave_s, leave_b = stays[0, head] / stays[0, head + 1], stays[1, head] / stays[1, head + 1]
    first_bored = 0.0
    for sequence in range(len(bounds) - 1):
        last = bounds[sequence + 1] - 1
        ahead[:] = 1.0
        tail_s = tail_b = 1.0
        in_b = 0.0
        for gap in range(last, bounds[sequence] - 1, -1):
            now, before = gap & 1, ~gap & 1
            factor_s, factor_b = trace[gap, FACTOR], trace[gap, FACTOR + 1]
            begins_s, begins_b = trace[gap, BEGINS], trace[gap, BEGINS + 1]
            tail_s, tail_b = tail_s * factor_s, tail_b * factor_b
            onward_s, onward_b = tail_s * stays[0, head], tail_b * stays[1, head]
            for cell in range(head):
                rest_s, rest_b = ahead[now, 0, cell] * factor_s, ahead[now, 1, cell] * factor_b
                ahead[before, 0, cell + 1], ahead[before, 1, cell + 1] = rest_s, rest_b
                onward_s += rest_s * stays[0, cell]
                onward_b += rest_b * stays[1, cell]
                counts[0, cell] += begins_s * rest_s
                counts[1, cell] += begins_b * rest_b
            ahead[before, 0, 0], ahead[before, 1, 0] = onward_b, onward_s
            counts[0, head] += begins_s * tail_s
            counts[1, head] += begins_b * tail_b
            counts[0, head + 1] += trace[gap, IN_TAIL] * tail_s / (leave_s if gap == last else 1)
            counts[1, head + 1] += (
                trace[gap, IN_TAIL + 1] * tail_b / (leave_b if gap == last else 1)
            )
            tail_s = tail_s * (1 - leave_s) + ahead[before, 0, head] * leave_s
            tail_b = tail_b * (1 - leave_b) + ahead[before, 1, head] * leave_b
            # Boredom at a gap is boredom at the first, plus the net changes of state since.
            posterior[1, gap] = begins_b * onward_b
            posterior[0, gap] = begins_s * onward_s
        in_b = posterior[1, bounds[sequence]]
        first_bored += in_b
        for gap in range(bounds[sequence], last + 1):
            if gap > bounds[sequence]:
                in_b += posterior[1, gap] - posterior[0, gap]
            posterior[1, gap] = min(max(in_b, 0.0), 1.0)
            posterior[0, gap] = 1 - posterior[1, gap]
    for state in range(2):
        for cell in range(head + 1):
            counts[state, cell] *= stays[state, cell]
    return posterior, counts, first_bored
