"""How long a gap lasts in each state: log-logistic, so its logarithm is logistic.

Gaps come as `logs` (n,) of seconds, and `complete` (n,): 1 for an observed gap, 0 for a censored.
"""

import math

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.compiled import simd_kernel

SHORTEST_GAP = 1.0  # seconds; equal timestamps count as this far apart
LOCATIONS = (-5.0, 30.0)
SCALES = (0.05, 100.0)  # the floor keeps a state from collapsing onto identical gaps

_TAYLOR = tuple(1 / math.factorial(power) for power in range(14, -1, -1))


@simd_kernel
def _decay(x: float) -> float:
    """exp(-x) for x >= 0, to 12 digits. Unlike a call to libm, it can be vectorised."""
    small = -min(x, 600.0) / 1024
    value = 0.0
    for coefficient in _TAYLOR:
        value = value * small + coefficient
    for _ in range(10):
        value *= value
    return value


@simd_kernel
def emit(states: Floats, logs: Floats, complete: Floats) -> tuple[Floats, Floats]:
    """Each gap's likelihood in each state, and its weight in `update_gaps`; both (2, n).

    The likelihood is the density of the log gap or, for a censored one, its survival function.
    """
    likelihoods = np.empty((2, len(logs)))
    curvatures = np.empty((2, len(logs)))
    for state in range(2):
        location, steepness = states[state, 0], 1 / states[state, 1]
        for gap in range(len(logs)):
            z = (logs[gap] - location) * steepness
            size = abs(z)
            decay = _decay(size)
            nearer = 1 / (1 + decay)
            survival = decay * nearer if z > 0 else nearer
            density = steepness * decay * nearer * nearer
            likelihoods[state, gap] = density if complete[gap] else survival
            curvature = (1 - decay) * nearer / size if size > 1e-4 else 0.5
            curvatures[state, gap] = curvature * (1 + complete[gap]) / 2
    return likelihoods, curvatures


@simd_kernel
def gap_sums(logs: Floats, complete: Floats, curvatures: Floats, weights: Floats) -> Floats:
    """(2, 6): all that `update_gaps` needs of gaps that are in each state with `weights`."""
    sums = np.empty((2, 6))
    for state in range(2):
        observed = censored = censored_logs = mass = first = second = 0.0
        for gap in range(len(logs)):
            weight, log = weights[state, gap], logs[gap]
            observed += weight * complete[gap]
            censored += weight * (1 - complete[gap])
            censored_logs += weight * (1 - complete[gap]) * log
            curvature = weight * curvatures[state, gap]
            mass += curvature
            first += curvature * log
            second += curvature * log * log
        for column, value in enumerate((observed, censored, censored_logs, mass, first, second)):
            sums[state, column] = value
    return sums


@simd_kernel
def update_gaps(states: Floats, sums: Floats) -> float:
    """The M-step, in place. Returns the least that it gains in log-likelihood.

    Density and survival both hold -log cosh(z / 2), which lies above a parabola in z that touches
    it at the current parameters (Jaakkola and Jordan's bound). That bound's maximum has a closed
    form, so the step needs no line search and cannot lose likelihood.
    """
    gain = 0.0
    for state in range(2):
        observed, censored, censored_logs, mass, first, second = sums[state]
        mean = first / mass
        spread = max(second - first * mean, 1e-12)
        pull = (censored_logs - censored * mean) / 2
        steepness = (math.sqrt(pull * pull + 4 * spread * observed) - pull) / (2 * spread)
        scale = min(max(1 / steepness, SCALES[0]), SCALES[1])
        location = min(max(mean + scale * censored / (2 * mass), LOCATIONS[0]), LOCATIONS[1])
        change = 0.0
        for sign, middle, width in ((1, location, scale), (-1, states[state, 0], states[state, 1])):
            squares = (spread + mass * (mean - middle) ** 2) / width**2
            beyond = (censored_logs - censored * middle) / width
            change -= sign * (observed * math.log(width) + (squares + beyond) / 2)
        if change > 0:
            states[state, 0], states[state, 1] = location, scale
            gain += change
    return gain


@simd_kernel
def mixture_hazard(states: Floats, bored: Floats, waits: Floats) -> Floats:
    """Per second, after each wait, of a gap that is in boredom with probability `bored`."""
    hazards = np.empty(len(waits))
    for gap in range(len(waits)):
        wait = max(waits[gap], SHORTEST_GAP)
        density = survival = 0.0
        for state in range(2):
            z = (math.log(wait) - states[state, 0]) / states[state, 1]
            odds = math.exp(min(max(z, -300.0), 300.0))
            waiting = (bored[gap] if state else 1 - bored[gap]) / (1 + odds)
            survival += waiting
            density += waiting * (odds / (1 + odds)) / states[state, 1]
        hazards[gap] = density / survival / wait
    return hazards
