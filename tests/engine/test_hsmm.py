"""The likelihood and the forecast, against answers worked out in other ways."""

import itertools
import math

import numpy as np
import pytest
from hmmlearn.base import BaseHMM
from scipy.stats import fisk, logistic

from benchmarks.hsmm import READER, simulate
from recommender.engine import hsmm
from recommender.engine.hsmm import Parameters, State
from recommender.engine.hsmm_chain import backward, forward
from recommender.engine.hsmm_gaps import emit
from recommender.engine.hsmm_history import split_gaps
from recommender.engine.hsmm_stays import HEAD

# The states overlap and stays are often long, so that every segmentation matters.
VAGUE = Parameters(0.35, State(5.0, 1.0, 2.5, 9.0), State(7.0, 1.5, 0.6, 20.0))
LENGTHS = np.arange(1, 3000)


def stay_shares(state):
    shares = np.minimum(LENGTHS, HEAD) ** (state.stay_shape - 1) * np.exp(
        -LENGTHS / state.stay_scale
    )
    return shares / shares.sum()


def gap_likelihoods(parameters, times, now, censor_after):
    """(2, n) for one category."""
    seconds = np.diff([*times, now])
    censored = seconds > censor_after
    censored[-1] = True
    logs = np.log(np.minimum(seconds, censor_after))
    laws = [logistic(s.location, s.scale) for s in (parameters.sensitized, parameters.bored)]
    return np.array([np.where(censored, law.sf(logs), law.pdf(logs)) for law in laws])


def enumerate_segmentations(parameters, likelihoods):
    """The likelihood, each gap's probability of boredom, and the expected stays by length."""
    count = likelihoods.shape[1]
    shares = [stay_shares(parameters.sensitized), stay_shares(parameters.bored)]
    total, bored, stays = 0.0, np.zeros(count), np.zeros((2, len(LENGTHS)))
    for path in itertools.product((0, 1), repeat=count):
        *finished, (last, so_far) = [(s, len(list(run))) for s, run in itertools.groupby(path)]
        endings = shares[last] * (so_far <= LENGTHS)
        weight = parameters.initial_bored if path[0] else 1 - parameters.initial_bored
        weight *= likelihoods[path, range(count)].prod() * endings.sum()
        weight *= math.prod(shares[state][length - 1] for state, length in finished)
        total += weight
        bored += weight * np.array(path)
        stays[last] += weight * endings / endings.sum()
        for state, length in finished:
            stays[state, length - 1] += weight
    return total, bored / total, stays / total


def smooth(parameters, gaps):
    likelihoods, _ = emit(parameters.states, gaps.logs, gaps.complete)
    score, _, trace = forward(parameters.initial_bored, parameters.stays, likelihoods, gaps.bounds)
    return score, *backward(parameters.stays, trace, gaps.bounds)


def visits(count, seed=0):
    return np.cumsum(1 + np.exp(np.random.default_rng(seed).normal(6, 2, count)))


@pytest.mark.parametrize("censor_after", [900, math.inf])
@pytest.mark.parametrize("count", [1, 2, 5, 9])
@pytest.mark.parametrize("parameters", [VAGUE, READER])
def test_forward_backward_matches_enumeration(parameters, count, censor_after):
    times = visits(count)
    now = times[-1] + 2000
    likelihoods = gap_likelihoods(parameters, times, now, censor_after)
    total, bored, stays = enumerate_segmentations(parameters, likelihoods)
    gaps = split_gaps(times, [0] * count, now, censor_after)
    score, posterior, counts, first_bored = smooth(parameters, gaps)
    assert score == pytest.approx(math.log(total))
    assert posterior == pytest.approx(np.array([1 - bored, bored]))
    assert first_bored == pytest.approx(bored[0])
    tail = stays[:, HEAD:]
    expected = np.column_stack([stays[:, :HEAD], tail.sum(1), tail @ (LENGTHS[HEAD:] - HEAD)])
    assert counts == pytest.approx(expected)


class PlainHMM(BaseHMM):
    def _compute_log_likelihood(self, log_likelihoods):
        return log_likelihoods


@pytest.mark.parametrize("scales", [(3.0, 1.5), (60.0, 25.0)])
def test_geometric_stays_give_a_plain_hmm(scales):
    parameters = Parameters(0.2, State(5.0, 1.0, 1.0, scales[0]), State(7.0, 1.5, 1.0, scales[1]))
    keep = np.exp(-1 / np.array(scales))
    plain = PlainHMM(2)
    plain.startprob_ = np.array([0.8, 0.2])
    plain.transmat_ = np.array([[keep[0], 1 - keep[0]], [1 - keep[1], keep[1]]])
    times = visits(300)
    now = times[-1] + 50
    expected, states = plain.score_samples(np.log(gap_likelihoods(parameters, times, now, 5000)).T)
    score, posterior, counts, _ = smooth(parameters, split_gaps(times, [0] * 300, now, 5000))
    assert score == pytest.approx(expected)
    assert pytest.approx(states) == posterior.T
    # The stays cover every gap, and the last runs on by its mean remainder.
    covered = counts @ [*range(1, HEAD + 1), HEAD, 1]
    assert covered == pytest.approx(states.sum(0) + states[-1] * keep / (1 - keep))


def test_categories_are_independent_sequences_under_any_labels():
    times, categories = simulate(READER, 200, 4, seed=1)
    labels = np.array([-(2**62), 0, 65_536, 2**62])[categories]

    def score(chosen, labels):
        return hsmm.log_likelihood(
            VAGUE, times[chosen], labels[chosen], times[-1], censor_after=900
        )

    apart = sum(score(categories == category, categories) for category in range(4))
    assert score(slice(None), labels) == pytest.approx(apart)


@pytest.mark.parametrize("wait", [5, 600, 1e6])
def test_dpref_is_the_mixture_hazard_of_the_predicted_state(wait):
    times = visits(7)
    likelihoods = gap_likelihoods(VAGUE, times, times[-1] + wait, 900)
    likelihoods[:, -1] = 1  # the open gap says nothing of its own state
    bored = enumerate_segmentations(VAGUE, likelihoods)[1][-1]
    laws = fisk(1 / VAGUE.states[:, 1], scale=np.exp(VAGUE.states[:, 0]))
    hazard = (laws.pdf(wait) @ [1 - bored, bored]) / (laws.sf(wait) @ [1 - bored, bored])
    forecast = hsmm.forecast(VAGUE, times, [42] * 7, times[-1] + wait, censor_after=900)
    assert forecast.categories.tolist() == [42]
    assert forecast.bored == pytest.approx([bored])
    assert forecast.dpref == pytest.approx([hazard])


def test_one_pass_gives_the_forecast_of_every_moment():
    times, categories = simulate(READER, 80, 3, seed=2)
    bored = hsmm.bored_after(READER, times, categories, censor_after=900)
    for end in range(1, 81):
        now = times[end - 1] + 100
        forecast = hsmm.forecast(READER, times[:end], categories[:end], now, censor_after=900)
        last = [np.flatnonzero(categories[:end] == label)[-1] for label in forecast.categories]
        assert forecast.bored == pytest.approx(bored[last])
        assert forecast.dpref == pytest.approx(hsmm.dpref(READER, bored[last], now - times[last]))


def test_ncp_sums_over_the_familiar_set_alone():
    forecast = hsmm.Forecast(np.array([2, 5, 9]), np.zeros(3), np.array([0.1, 0.2, 0.4]))
    assert hsmm.ncp(forecast, [9, 2, 77]) == pytest.approx(-0.5)
    assert hsmm.ncp(forecast, []) == 0


@pytest.mark.parametrize(
    ("times", "categories", "censor_after", "cause"),
    [
        ([1, 2], [0], 900, "one length"),
        ([2, 1], [0, 0], 900, "oldest first"),
        ([1, math.nan], [0, 0], 900, "finite"),
        ([1, 2], [0, 0], 0, "censor_after"),
    ],
)
def test_a_bad_history_is_named(times, categories, censor_after, cause):
    with pytest.raises(ValueError, match=cause):
        hsmm.forecast(READER, times, categories, 3, censor_after=censor_after)
