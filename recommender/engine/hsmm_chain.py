"""Explicit-duration forward-backward (Yu and Kobayashi 2003) for two alternating states.

The hidden variable is the state and the gaps left in its stay, so the last stay of a sequence
simply runs past the end. Lanes hold 1 to HEAD gaps left, and a `tail` any more than that. Names
end in _s for sensitized and _b for bored. Sequence i holds the gaps `bounds[i]:bounds[i + 1]`.
"""

import math

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import simd_kernel
from recommender.engine.hsmm_stays import HEAD
from recommender.engine.lanes import lane, load, plus, repeat, shift, store, times, total

# What the forward pass records at each gap. Each takes two columns, sensitized and then bored.
FACTOR = 0  # the gap's likelihood in the state, over its likelihood given the earlier gaps
BEGINS = 2  # given the earlier gaps, the probability that a stay begins here
IN_TAIL = 4  # given the earlier gaps, the probability of more than HEAD gaps left


@simd_kernel
def forward(
    initial_bored: float, stays: Floats, likelihoods: Floats, bounds: Ints
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, each gap's predicted boredom (n,), and the trace for `backward`."""
    bored = np.empty(likelihoods.shape[1])
    trace = np.empty((likelihoods.shape[1], 6))
    stay_s, stay_b = load(stays, 0, HEAD), load(stays, 1, HEAD)
    leave_s, leave_b = stays[0, HEAD] / stays[0, HEAD + 1], stays[1, HEAD] / stays[1, HEAD + 1]
    log_likelihood, product = 0.0, 1.0
    for sequence in range(len(bounds) - 1):
        begins_s, begins_b = 1 - initial_bored, initial_bored
        left_s = left_b = repeat(0.0, HEAD)
        factor_s = factor_b = tail_s = tail_b = 0.0
        for gap in range(bounds[sequence], bounds[sequence + 1]):
            left_s = shift(left_s, -1, tail_s * leave_s)
            left_b = shift(left_b, -1, tail_b * leave_b)
            tail_s, tail_b = tail_s * (1 - leave_s), tail_b * (1 - leave_b)
            in_s = (total(left_s) + tail_s) * factor_s + begins_s
            in_b = (total(left_b) + tail_b) * factor_b + begins_b
            left_s = plus(times(left_s, factor_s), times(stay_s, begins_s))
            left_b = plus(times(left_b, factor_b), times(stay_b, begins_b))
            tail_s = tail_s * factor_s + stays[0, HEAD] * begins_s
            tail_b = tail_b * factor_b + stays[1, HEAD] * begins_b
            evidence = max(in_s * likelihoods[0, gap] + in_b * likelihoods[1, gap], 1e-290)
            factor_s, factor_b = likelihoods[0, gap] / evidence, likelihoods[1, gap] / evidence
            bored[gap] = in_b / (in_s + in_b)
            trace[gap, FACTOR], trace[gap, FACTOR + 1] = factor_s, factor_b
            trace[gap, BEGINS], trace[gap, BEGINS + 1] = begins_s, begins_b
            trace[gap, IN_TAIL], trace[gap, IN_TAIL + 1] = tail_s, tail_b
            begins_s, begins_b = lane(left_b, 0) * factor_b, lane(left_s, 0) * factor_s
            # One logarithm serves many gaps.
            product *= evidence
            if not 1e-15 < product < 1e15:
                log_likelihood, product = log_likelihood + math.log(product), 1.0
    return log_likelihood + math.log(product), bored, trace


@simd_kernel
def backward(stays: Floats, trace: Floats, bounds: Ints) -> tuple[Floats, Floats, float]:
    """Given all gaps: each one's state (2, n), a table of stays, and the bored first gaps."""
    posterior = np.empty((2, len(trace)))
    counts = np.zeros((2, HEAD + 2))
    stay_s, stay_b = load(stays, 0, HEAD), load(stays, 1, HEAD)
    leave_s, leave_b = stays[0, HEAD] / stays[0, HEAD + 1], stays[1, HEAD] / stays[1, HEAD + 1]
    count_s = count_b = repeat(0.0, HEAD)
    long_s = long_b = excess_s = excess_b = first_bored = 0.0
    for sequence in range(len(bounds) - 1):
        first, last = bounds[sequence], bounds[sequence + 1] - 1
        ahead_s = ahead_b = repeat(1.0, HEAD)
        tail_s = tail_b = 1.0
        # A stay still in its tail at the end is expected to go on there.
        excess_s += trace[last, IN_TAIL] * trace[last, FACTOR] * (1 / leave_s - 1)
        excess_b += trace[last, IN_TAIL + 1] * trace[last, FACTOR + 1] * (1 / leave_b - 1)
        for gap in range(last, first - 1, -1):
            factor_s, factor_b = trace[gap, FACTOR], trace[gap, FACTOR + 1]
            begins_s, begins_b = trace[gap, BEGINS], trace[gap, BEGINS + 1]
            ahead_s, ahead_b = times(ahead_s, factor_s), times(ahead_b, factor_b)
            tail_s, tail_b = tail_s * factor_s, tail_b * factor_b
            onward_s = total(times(ahead_s, stay_s)) + tail_s * stays[0, HEAD]
            onward_b = total(times(ahead_b, stay_b)) + tail_b * stays[1, HEAD]
            posterior[0, gap], posterior[1, gap] = begins_s * onward_s, begins_b * onward_b
            count_s = plus(count_s, times(ahead_s, begins_s))
            count_b = plus(count_b, times(ahead_b, begins_b))
            long_s, long_b = long_s + tail_s * begins_s, long_b + tail_b * begins_b
            excess_s += tail_s * trace[gap, IN_TAIL]
            excess_b += tail_b * trace[gap, IN_TAIL + 1]
            tail_s = tail_s * (1 - leave_s) + lane(ahead_s, HEAD - 1) * leave_s
            tail_b = tail_b * (1 - leave_b) + lane(ahead_b, HEAD - 1) * leave_b
            ahead_s, ahead_b = shift(ahead_s, 1, onward_b), shift(ahead_b, 1, onward_s)
        # So far `posterior` holds where stays begin. Their running balance gives the state.
        first_bored += posterior[1, first]
        in_b = posterior[0, first]
        for gap in range(first, last + 1):
            in_b += posterior[1, gap] - posterior[0, gap]
            posterior[1, gap] = min(max(in_b, 0.0), 1.0)
            posterior[0, gap] = 1 - posterior[1, gap]
    store(counts, 0, times(count_s, stay_s))
    store(counts, 1, times(count_b, stay_b))
    counts[0, HEAD], counts[1, HEAD] = long_s * stays[0, HEAD], long_b * stays[1, HEAD]
    counts[0, HEAD + 1], counts[1, HEAD + 1] = excess_s, excess_b
    return posterior, counts, first_bored
