import pytest
from pytest import approx

from recommender.editorial import charts, sequential
from recommender.editorial.preferences import preference
from recommender.editorial.sequential import Sample
from tests.editorial.simulation import first_verdicts, fixed_horizon_verdict


def test_the_boundary_by_hand():
    # nρ² = 5.9915 + ln 6.9915 = 7.9362, and √((1 + 1 / 7.9362) (ln 8.9362 + 5.9915)) = 3.0352
    assert sequential.boundary(1000, 0.05) == approx(3.0352, abs=1e-4)


def test_a_contrast_by_hand():
    # Each arm's squared error is (500 × 4.998 + 1) / 500² = 0.01.
    [found] = sequential.contrasts([(Sample(500, 2.5, 4.998), Sample(500, 2.0, 4.998))])
    reach = 3.0352 * 0.02**0.5
    gap = found.difference
    assert (gap.low, gap.value, gap.high) == approx((0.5 - reach, 0.5, 0.5 + reach), abs=1e-4)


HIGH, LOW = Sample(500, 0.7, 0.2), Sample(500, 0.3, 0.2)


@pytest.mark.parametrize(
    ("metrics", "verdict"),
    [
        ([(HIGH, LOW), (LOW, LOW)], "a"),
        ([(LOW, LOW), (LOW, HIGH)], "b"),
        ([(HIGH, LOW), (LOW, HIGH)], "mixed"),
        ([(HIGH, HIGH), (LOW, LOW)], "undecided"),
        ([(HIGH, Sample(49, 0, 0))], "too_early"),
        ([(Sample(50, 0.02, 0), Sample(50, 0, 0))], "undecided"),
    ],
)
def test_verdicts(metrics, verdict):
    assert sequential.verdict(sequential.contrasts(metrics)) == verdict


@pytest.mark.parametrize("arrivals", [5, 200])
def test_daily_looks_at_equal_arms_keep_to_the_error_rate(arrivals):
    assert 1 - first_verdicts(400, arrivals)["none"] <= sequential.ERROR_RATE


def test_daily_looks_at_an_ordinary_test_do_not():
    found = first_verdicts(200, 200, judge=fixed_horizon_verdict)
    assert 1 - found["none"] > 3 * sequential.ERROR_RATE


@pytest.mark.parametrize("lift", ["opens_lift", "return_lift"])
def test_a_planted_effect_is_found(lift):
    assert first_verdicts(100, 200, **{lift: 1.2})["a"] >= 0.95


def test_preference_counts_each_participant_once():
    # The shares 1, 0.5 and 0.75 have the mean 0.75 and the standard deviation 0.25.
    found = preference([[True] * 10, [True, False], [True, True, True, False]])
    assert (found.participants, found.chose_a, found.chose_b) == (3, 14, 2)
    assert (found.share.value, found.cohens_d) == approx((0.75, 1))


def test_the_interval_of_single_answers_is_wilsons():
    share = preference([[True]] * 8 + [[False]] * 2).share
    assert (share.low, share.high) == approx((0.4902, 0.9433), abs=1e-4)


def test_no_effect_size_without_spread():
    assert preference([]) is None
    assert preference([[True, False]]).cohens_d is None
    assert preference([[True], [True]]).cohens_d is None


def test_chart_geometry():
    rows = [("x", 1, "", ""), ("y", 4, "", "")]
    assert [bar.length for bar in charts.bars(rows)] == [25, 100]
    assert [bar.length for bar in charts.bars(rows, full=8)] == [12.5, 50]
    chart = charts.line_chart(["Mon", "Tue", "Wed"], {"s": [0, None, 1.5]})
    assert [point[:2] for point in chart.lines[0].points] == [(0, 220), (420, 55)]
    assert [label for _, label in chart.levels] == ["0", "1", "2"]
