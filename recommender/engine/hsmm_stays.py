"""How many gaps a stay in one state lasts: a discretised Gamma.

P(d) is proportional to min(d, HEAD)^(shape - 1) exp(-d / scale), for d = 1, 2, ... So the tail
past HEAD is geometric, and a stay of any length costs the forward-backward pass one more cell.

A stay table has a row for each state: the share (or count) of stays of 1 to HEAD gaps, that of
all longer ones, and last the gaps by which those run past HEAD.
"""

import math

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.compiled import kernel

HEAD = 32
SHAPES = (0.05, 30.0)
STAY_SCALES = (0.2, 10_000.0)

_LOGS = np.log(np.minimum(np.arange(1, HEAD + 2), HEAD))


@kernel
def _fill(row: Floats, shape: float, rate: float) -> float:
    """Write one row of a stay table, and return the logarithm of its normalising sum."""
    mean_excess = -1 / math.expm1(-rate)
    for cell in range(HEAD + 1):
        row[cell] = math.exp((shape - 1) * _LOGS[cell] - rate * (cell + 1))
    row[HEAD] *= mean_excess
    total = 0.0
    for cell in range(HEAD + 1):
        total += row[cell]
    for cell in range(HEAD + 1):
        row[cell] /= total
    row[HEAD + 1] = row[HEAD] * mean_excess
    return math.log(total)


@kernel
def _sums(row: Floats) -> tuple[float, float, float]:
    """The sufficient statistics: stays, their log lengths, and their lengths."""
    stays, logs, lengths = 0.0, 0.0, row[HEAD + 1]
    for cell in range(HEAD + 1):
        stays += row[cell]
        logs += row[cell] * _LOGS[cell]
        lengths += row[cell] * min(cell + 1, HEAD)
    return stays, logs, lengths


@kernel
def _score(counts: Floats, row: Floats, shape: float, rate: float) -> float:
    """The log-likelihood of `counts`. Leaves the distribution in `row`."""
    stays, logs, lengths = _sums(counts)
    return (shape - 1) * logs - rate * lengths - stays * _fill(row, shape, rate)


@kernel
def stay_table(states: Floats) -> Floats:
    table = np.empty((2, HEAD + 2))
    for state in range(2):
        _fill(table[state], states[state, 2], 1 / states[state, 3])
    return table


@kernel
def stay_log_likelihood(states: Floats, counts: Floats) -> float:
    row = np.empty(HEAD + 2)
    total = 0.0
    for state in range(2):
        total += _score(counts[state], row, states[state, 2], 1 / states[state, 3])
    return total


@kernel
def _newton_step(counts: Floats, row: Floats, shape: float, rate: float) -> tuple[float, float]:
    """The change in shape and rate, within their limits, from the distribution in `row`."""
    stays, logs, lengths = _sums(counts)
    _, mean_log, mean = _sums(row)
    excess = -1 / math.expm1(-rate)
    log_variance = covariance = 0.0
    variance = row[HEAD] * excess * (excess - 1)
    for cell in range(HEAD + 1):
        log = _LOGS[cell] - mean_log
        length = (cell + 1 if cell < HEAD else HEAD + excess) - mean
        log_variance += row[cell] * log * log
        covariance += row[cell] * log * length
        variance += row[cell] * length * length
    shape_slope, rate_slope = logs / stays - mean_log, mean - lengths / stays
    determinant = max(log_variance * variance - covariance**2, 1e-300)
    shape_step = (variance * shape_slope + covariance * rate_slope) / determinant
    # Where one of the two meets a limit, the other takes its best step given that.
    shape_step = min(max(shape + shape_step, SHAPES[0]), SHAPES[1]) - shape
    rate_step = (rate_slope + covariance * shape_step) / variance
    rate_step = min(max(rate + rate_step, 1 / STAY_SCALES[1]), 1 / STAY_SCALES[0]) - rate
    shape_step = (shape_slope + covariance * rate_step) / log_variance
    return min(max(shape + shape_step, SHAPES[0]), SHAPES[1]) - shape, rate_step


@kernel
def update_stays(states: Floats, counts: Floats) -> float:
    """The M-step, in place, and its gain: Newton steps on a concave function, halved as needed."""
    row = np.empty(HEAD + 2)
    before = stay_log_likelihood(states, counts)
    for state in range(2):
        shape, rate = states[state, 2], 1 / states[state, 3]
        score = _score(counts[state], row, shape, rate)
        for _ in range(20):
            shape_step, rate_step = _newton_step(counts[state], row, shape, rate)
            gain = 0.0
            for _ in range(30):
                gain = _score(counts[state], row, shape + shape_step, rate + rate_step) - score
                if gain >= 0:
                    shape, rate, score = shape + shape_step, rate + rate_step, score + gain
                    break
                shape_step, rate_step = shape_step / 2, rate_step / 2
            if not gain > 0.01:
                break
        states[state, 2] = min(max(shape, SHAPES[0]), SHAPES[1])
        states[state, 3] = min(max(1 / rate, STAY_SCALES[0]), STAY_SCALES[1])
    return stay_log_likelihood(states, counts) - before
