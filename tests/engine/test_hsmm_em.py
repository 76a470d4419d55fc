import csv
import json
import math
import zlib
from datetime import datetime
from functools import cache

import numpy as np
import pytest

from benchmarks.hsmm import READER, simulate
from recommender.engine import hsmm
from recommender.engine.hsmm import DEFAULT, Parameters, State

YEAR = 365 * 86_400
CENSORING = pytest.mark.parametrize("censor_after", [900, math.inf])
DEGENERATE = {
    "no events": ([], [], 0),
    "one event": ([5], [1], 5),
    "three events": ([0, 60, 4000], [1, 1, 2], 5000),
    "equal timestamps": ([7] * 500, [1, 2] * 250, 7),
    "clockwork": (np.arange(500) * 120, [1] * 500, 60_000),
    "clockwork, then ten years": ([*range(0, 9000, 3), 10 * YEAR], [1] * 3001, 10 * YEAR),
    "ten years away": ([0, 60, 200, 260], [1] * 4, 10 * YEAR),
    "monthly": (np.arange(60) * YEAR / 12, [1] * 60, 5 * YEAR),
    "each category once": (np.arange(50) * 100, range(50), 5000),
    "a clock that runs behind": ([100, 200], [1, 1], 150),
}


def fit(history, **options):
    times, categories = history
    return hsmm.fit(times, categories, times[-1], **{"censor_after": math.inf} | options)


def rises(objective):
    return (np.diff(objective) >= -1e-9 * np.abs(objective[1:])).all()


def assert_finite(parameters, times, categories, now, censor_after):
    forecast = hsmm.forecast(parameters, times, categories, now, censor_after=censor_after)
    assert ((forecast.bored >= 0) & (forecast.bored <= 1)).all()
    assert np.isfinite(np.log(forecast.dpref)).all()


@pytest.mark.parametrize("censor_after", [100_000, math.inf])
def test_known_parameters_are_recovered(censor_after):
    history = simulate(READER, 40_000, 10, seed=0)
    found = fit(history, censor_after=censor_after, iterations=100, tolerance=1e-8).parameters
    assert found.states[:, :2] == pytest.approx(READER.states[:, :2], abs=0.05)
    assert found.states[:, 2:] == pytest.approx(READER.states[:, 2:], rel=0.15)


def test_a_population_is_fitted_with_an_end_for_each_reader():
    readers = [simulate(READER, 60, 1, seed)[0] + seed * YEAR for seed in range(200)]
    ends = np.repeat([times[-1] for times in readers], 60)
    labels = np.repeat(range(200), 60)
    found = hsmm.fit(np.concatenate(readers), labels, ends, censor_after=math.inf).parameters
    assert found.initial_bored == pytest.approx(READER.initial_bored, abs=0.1)
    assert found.states[:, :2] == pytest.approx(READER.states[:, :2], abs=0.1)


@CENSORING
@pytest.mark.parametrize("strength", [0, 20])
def test_the_objective_rises_on_every_iteration(censor_after, strength):
    for seed, events in enumerate((5, 30, 300, 3000)):
        history = simulate(READER, events, 4, seed)
        options = {"prior": DEFAULT, "prior_strength": strength, "tolerance": 0}
        objective = fit(history, censor_after=censor_after, **options).objective
        assert len(objective) == 30
        assert rises(objective)
        assert objective[-1] > objective[0]


def test_the_fit_is_a_peak_of_the_likelihood():
    times, categories = history = simulate(READER, 5000, 5, seed=1)
    numbers = fit(history, censor_after=60_000, iterations=300, tolerance=0).parameters.to_numbers()

    def score(**changes):
        parameters = Parameters.from_numbers(numbers | changes)
        return hsmm.log_likelihood(parameters, times, categories, times[-1], censor_after=60_000)

    for name in numbers.keys() - {"initial_bored"}:
        assert max(score(**{name: numbers[name] * step}) for step in (0.97, 1.03)) < score(), name


@CENSORING
@pytest.mark.parametrize("history", DEGENERATE.values(), ids=list(DEGENERATE))
def test_degenerate_histories_give_finite_answers(history, censor_after):
    found = hsmm.fit(*history, censor_after=censor_after, iterations=200, tolerance=0)
    assert np.isfinite(found.objective).all()
    assert rises(found.objective)
    assert found.parameters.sensitized.location <= found.parameters.bored.location
    assert_finite(found.parameters, *history, censor_after)


def test_any_allowed_parameters_give_finite_answers():
    random = np.random.default_rng(2)
    choices = ([-5, 5, 30], [0.05, 1, 100], [0.05, 1, 30], [0.2, 5, 10_000])
    histories = list(DEGENERATE.values())
    for trial in range(300):
        states = [State(*(random.choice(values) for values in choices)) for _ in range(2)]
        start = Parameters(random.choice([0, 0.5, 1]), *states)
        history = histories[trial % len(histories)]
        assert_finite(start, *history, math.inf)
        found = hsmm.fit(*history, censor_after=math.inf, start=start, iterations=5, tolerance=0)
        assert np.isfinite(found.objective).all()


def test_labels_follow_the_medians_from_a_swapped_start():
    swapped = Parameters(0.5, DEFAULT.bored, DEFAULT.sensitized)
    found = fit(simulate(READER, 3000, 5, seed=3), start=swapped).parameters
    assert found.states[:, :2] == pytest.approx(READER.states[:, :2], abs=0.25)


def test_a_stronger_prior_pulls_harder():
    history = simulate(READER, 300, 3, seed=4)
    pulled = [fit(history, prior=DEFAULT, prior_strength=n).parameters for n in (1, 100, 1e7)]
    distances = [abs(found.states - DEFAULT.states).sum() for found in pulled]
    assert distances[0] > distances[1] > distances[2]
    assert pulled[2].to_numbers() == pytest.approx(DEFAULT.to_numbers(), rel=1e-3)


def test_no_history_gives_the_prior():
    found = hsmm.fit([], [], 0, censor_after=900, prior=READER, prior_strength=5).parameters
    assert found.to_numbers() == pytest.approx(READER.to_numbers())


@CENSORING
def test_a_refit_after_one_visit_takes_one_iteration(censor_after):
    times, categories = history = simulate(READER, 4300, 11, seed=5)
    before = fit((times[:-1], categories[:-1]), censor_after=censor_after).parameters
    warm = fit(history, censor_after=censor_after, start=before)
    cold = fit(history, censor_after=censor_after)
    assert len(warm.objective) == 1
    assert warm.objective[-1] > cold.objective[-1] - 0.5


def test_parameters_survive_json():
    found = fit(simulate(READER, 100, 2, seed=6)).parameters
    assert Parameters.from_numbers(json.loads(json.dumps(found.to_numbers()))) == found


@pytest.mark.parametrize("value", [0, math.nan, math.inf])
def test_an_impossible_number_is_named(value):
    with pytest.raises(ValueError, match="bored_scale"):
        Parameters.from_numbers(DEFAULT.to_numbers() | {"bored_scale": value})


@CENSORING
def test_every_real_listener_is_fitted(shared_data, censor_after):
    for times, categories in listeners(shared_data):
        found = fit((times, categories), censor_after=censor_after, tolerance=0)
        assert rises(found.objective)
        assert found.parameters.sensitized.location < math.log(900)  # the length of a track
        assert_finite(found.parameters, times, categories, times[-1] + 60, censor_after)


@cache
def listeners(data):
    def rows(name):
        with (data / "lastfm-1k" / name).open(encoding="utf-8", newline="") as lines:
            yield from csv.DictReader(lines)

    genres = {row["id"]: zlib.crc32(row["category"].encode()) for row in rows("items.csv")}
    plays = {}
    for row in rows("events.csv"):
        moment = datetime.fromisoformat(row["timestamp"]).timestamp()
        plays.setdefault(row["user"], []).append((moment, genres[row["item"]]))
    return [tuple(zip(*sorted(history), strict=True)) for history in plays.values()]
