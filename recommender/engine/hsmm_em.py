"""Fit the boredom model by expectation-maximisation."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats
from recommender.engine.hsmm_chain import backward, forward
from recommender.engine.hsmm_gaps import LOCATIONS, emit, gap_sums, update_gaps
from recommender.engine.hsmm_history import Gaps, split_gaps
from recommender.engine.hsmm_parameters import DEFAULT, Parameters, State
from recommender.engine.hsmm_stays import stay_log_likelihood, stay_table, update_stays

# Without any prior, a state whose gaps are all censored drifts to an endless median.
LEAST_STRENGTH = 0.5

# A shorter history is held to the same gain in all: finer steps are far inside its noise.
SHORT_HISTORY = 2000

# Two log gaps this many scales either side of a location fit exactly that location and scale:
# it solves x tanh(x / 2) = 1.
_SPREAD = 1.5434046384182085


@dataclass(frozen=True)
class Fit:
    parameters: Parameters
    objective: list[float]  # log-likelihood plus log prior, as each iteration found it


class _Prior:
    """A prior written as made-up data: `strength` gaps and stays a state, and as many sequences."""

    def __init__(self, centre: Parameters, strength: float) -> None:
        self.strength = strength
        self.logs = (centre.states[:, :1] + centre.states[:, 1:2] * [-_SPREAD, _SPREAD]).ravel()
        self.complete = np.ones(4)
        self.weights = np.array([[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]) * strength
        self.stays = centre.stays * strength
        self.initial_bored = centre.initial_bored

    def expect(self, initial_bored: float, states: Floats) -> tuple[float, Floats]:
        """The log prior, up to a constant, and the made-up gaps' part in the M-step."""
        likelihoods, curvatures = emit(states, self.logs, self.complete)
        score = (
            np.vdot(self.weights, np.log(likelihoods))
            + stay_log_likelihood(states, self.stays)
            + self.strength * _coin(self.initial_bored, initial_bored)
        )
        return float(score), gap_sums(self.logs, self.complete, curvatures, self.weights)


def fit(
    times: ArrayLike,
    categories: ArrayLike,
    now: ArrayLike,
    *,
    censor_after: float,
    start: Parameters | None = None,
    prior: Parameters | None = None,
    prior_strength: float = 0,
    iterations: int = 30,
    tolerance: float = 1e-5,
) -> Fit:
    """The most probable parameters for a history; see `hsmm` for what the arrays hold.

    To fit a population, give each pair of reader and category its own label. `now` may then be
    (n,): for each visit, when its reader's history ends.

    The fit shrinks to `prior`, which weighs as much as `prior_strength` gaps in each state. It
    begins at `start`, such as the reader's last fit, and stops when an iteration gains less than
    `tolerance` a gap. With a tolerance of 0 it runs every iteration.
    """
    if not 0 <= prior_strength < math.inf:
        raise ValueError(f"prior_strength must be finite and not negative, not {prior_strength}")
    gaps = split_gaps(times, categories, now, censor_after)
    belief = _Prior(prior or DEFAULT, max(prior_strength if prior else 0, LEAST_STRENGTH))
    start = start or prior or _first_guess(gaps)
    initial_bored = _inside(start.initial_bored)
    states = start.states.copy()
    objective: list[float] = []
    for _ in range(iterations):
        stays = stay_table(states)
        likelihoods, curvatures = emit(states, gaps.logs, gaps.complete)
        score, _, trace = forward(initial_bored, stays, likelihoods, gaps.bounds)
        prior_score, prior_sums = belief.expect(initial_bored, states)
        objective.append(score + prior_score)
        posterior, counts, first_bored = backward(stays, trace, gaps.bounds)
        sums = gap_sums(gaps.logs, gaps.complete, curvatures, posterior) + prior_sums
        gain = update_gaps(states, sums) + update_stays(states, counts + belief.stays)
        sequences = len(gaps.bounds) - 1 + belief.strength
        share = _inside((first_bored + belief.strength * belief.initial_bored) / sequences)
        gain += sequences * (_coin(share, share) - _coin(share, initial_bored))
        initial_bored = share
        # Judging by the M-step's own gain lets a warm start finish in one pass.
        if tolerance and gain < tolerance * max(len(gaps.logs), SHORT_HISTORY):
            break
    sensitized, bored = (State(*row) for row in states.tolist())
    if sensitized.location > bored.location:
        return Fit(Parameters(1 - initial_bored, bored, sensitized), objective)
    return Fit(Parameters(initial_bored, sensitized, bored), objective)


def _inside(probability: float) -> float:
    return min(max(float(probability), 1e-9), 1 - 1e-9)


def _coin(share: float, probability: float) -> float:
    """The log-likelihood, for each toss, of a coin that came up in this `share` of them."""
    return share * math.log(probability) + (1 - share) * math.log1p(-probability)


def _first_guess(gaps: Gaps) -> Parameters:
    """The default, with its medians moved to the shorter and the longer of the closed gaps."""
    logs = np.log(np.delete(gaps.seconds, gaps.bounds[1:] - 1)).clip(*LOCATIONS)
    if len(logs) < 10 or np.ptp(logs) < 0.1:
        return DEFAULT
    longer = logs > logs.mean()
    return Parameters(
        DEFAULT.initial_bored,
        DEFAULT.sensitized._replace(location=logs[~longer].mean()),
        DEFAULT.bored._replace(location=logs[longer].mean()),
    )
