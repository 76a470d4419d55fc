"""Boredom as a two-state hidden semi-Markov model (Shandhilya and Srivastava 2022).

The observations are the gaps between visits to one category. Throughout, `times` (n,) are Unix
seconds, oldest first within a category, and `categories` (n,) are any integers. A gap longer than
`censor_after` seconds counts only as "longer than that", and the open gap since a category's last
visit as "longer than so far".
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints
from recommender.engine.hsmm_chain import forward
from recommender.engine.hsmm_em import Fit, fit
from recommender.engine.hsmm_gaps import emit, mixture_hazard
from recommender.engine.hsmm_history import Gaps, split_gaps
from recommender.engine.hsmm_parameters import DEFAULT, Parameters, State

__all__ = [
    "DEFAULT",
    "Fit",
    "Forecast",
    "Parameters",
    "State",
    "bored_after",
    "dpref",
    "fit",
    "forecast",
    "log_likelihood",
    "ncp",
]


@dataclass(frozen=True)
class Forecast:
    categories: Ints  # each category of the history, in rising order
    bored: Floats  # the probability that its open gap is in boredom, from the gaps before it
    dpref: Floats  # equation 2: the rate of a return to it just now, per second


def forecast(
    parameters: Parameters,
    times: ArrayLike,
    categories: ArrayLike,
    now: float,
    *,
    censor_after: float,
) -> Forecast:
    gaps = split_gaps(times, categories, now, censor_after)
    last = gaps.bounds[1:] - 1
    bored = _filter(parameters, gaps)[1][last]
    return Forecast(
        categories=np.asarray(categories, dtype=np.int64)[gaps.visits[last]],
        bored=bored,
        dpref=mixture_hazard(parameters.states, bored, gaps.seconds[last]),
    )


def ncp(forecast: Forecast, familiar: ArrayLike) -> float:
    """Equation 3: minus the sum of DPref over the categories listed in `familiar`."""
    listed = (forecast.categories[:, None] == np.asarray(familiar)).any(axis=1)
    return -float(forecast.dpref @ listed)


def bored_after(
    parameters: Parameters, times: ArrayLike, categories: ArrayLike, *, censor_after: float
) -> Floats:
    """(n,): what `forecast` gives as `bored` for each visit's category, just after that visit.

    No value depends on a later visit. With `dpref`, one pass serves every moment of a history.
    """
    gaps = split_gaps(times, categories, times, censor_after)
    bored = np.empty(len(gaps.visits))
    bored[gaps.visits] = _filter(parameters, gaps)[1]
    return bored


def dpref(parameters: Parameters, bored: ArrayLike, waits: ArrayLike) -> Floats:
    """Equation 2, per second, `waits` seconds after visits that left the reader `bored`."""
    shares, seconds = np.array(np.broadcast_arrays(bored, waits), dtype=np.float64)
    hazards = mixture_hazard(parameters.states, shares.ravel(), seconds.ravel())
    return hazards.reshape(seconds.shape)


def log_likelihood(
    parameters: Parameters,
    times: ArrayLike,
    categories: ArrayLike,
    now: ArrayLike,
    *,
    censor_after: float,
) -> float:
    """Of the logarithms of the gaps, with no prior."""
    return _filter(parameters, split_gaps(times, categories, now, censor_after))[0]


def _filter(parameters: Parameters, gaps: Gaps) -> tuple[float, Floats]:
    likelihoods, _ = emit(parameters.states, gaps.logs, gaps.complete)
    return forward(float(parameters.initial_bored), parameters.stays, likelihoods, gaps.bounds)[:2]
