"""The boredom model's speed, beside hmmlearn's plain two-state HMM on the same gaps."""

import math
from functools import partial

import numpy as np
from hmmlearn.hmm import GaussianHMM

from benchmarks.timing import Comparison, race
from recommender.engine import hsmm
from recommender.engine.arrays import Floats, Ints
from recommender.engine.hsmm_history import split_gaps

EVENTS = 4300  # the mean history in the paper
CATEGORIES = 11
ITERATIONS = 30
READER = hsmm.Parameters(
    initial_bored=0.3,
    sensitized=hsmm.State(location=math.log(300), scale=0.6, stay_shape=2.0, stay_scale=2.5),
    bored=hsmm.State(location=math.log(40_000), scale=1.1, stay_shape=1.5, stay_scale=1.2),
)


def simulate(
    reader: hsmm.Parameters, events: int, categories: int, seed: int
) -> tuple[Floats, Ints]:
    """The times and categories of the first `events` visits of a reader who follows the model."""
    random = np.random.default_rng(seed)
    lengths = np.arange(1, 1000)
    states = (reader.sensitized, reader.bored)
    shares = [lengths ** (s.stay_shape - 1) * np.exp(-lengths / s.stay_scale) for s in states]
    times = np.empty((categories, events))
    for category in range(categories):
        stays = [random.choice(lengths, events, p=share / share.sum()) for share in shares]
        turns = np.arange(events) + (random.random() < reader.initial_bored)
        bored = np.repeat(turns % 2, np.choose(turns % 2, stays))[:events]
        logs = random.logistic(reader.states[bored, 0], reader.states[bored, 1])
        times[category] = np.exp(logs).cumsum() - math.exp(logs[0])
    first = times.ravel().argsort(kind="stable")[:events]
    return times.ravel()[first], first // events


def compare() -> list[Comparison]:
    history = simulate(READER, EVENTS, CATEGORIES, seed=0)
    return [race_on(*history, "simulated history") for race_on in (compare_fit, compare_refit)]


def compare_fit(times: Floats, categories: Ints, source: str) -> Comparison:
    """Both run every iteration. Ours starts from raw times, and the peer from ready log gaps."""
    gaps = split_gaps(times, categories, times[-1], math.inf)

    def ours() -> hsmm.Fit:
        return hsmm.fit(
            times, categories, times[-1], censor_after=math.inf, iterations=ITERATIONS, tolerance=0
        )

    def peer() -> GaussianHMM:
        model = GaussianHMM(
            2, implementation="scaling", n_iter=ITERATIONS, tol=-math.inf, random_state=0
        )
        return model.fit(gaps.logs[:, None], np.diff(gaps.bounds))

    return Comparison(
        f"HSMM fit, {len(times):,} events, {ITERATIONS} iterations",
        "hmmlearn's GaussianHMM",
        *race(ours, peer, rounds=15),
        target=2.0,
        note=source,
    )


def compare_refit(times: Floats, categories: Ints, source: str) -> Comparison:
    """Both run until they converge."""
    before = hsmm.fit(times[:-1], categories[:-1], times[-2], censor_after=math.inf).parameters
    fit = partial(hsmm.fit, times, categories, times[-1], censor_after=math.inf)
    return Comparison(
        "HSMM refit after one more visit",
        "our own fit from scratch",
        *race(partial(fit, start=before), fit, rounds=50),
        target=5.0,
        note=source,
    )
