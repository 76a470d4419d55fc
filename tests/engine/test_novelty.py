import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from recommender.engine import novelty
from recommender.engine.habits import Habits, Visits
from recommender.engine.history import Action, History
from recommender.engine.logistic import Logistic

DAY = 86400.0


def visits(categories, times=None, items=None, actions=None):
    count = len(categories)
    return Visits.of(
        History(
            np.array(items or range(count)),
            np.array(times or range(count), float),
            np.array(actions or [Action.WATCH] * count),
            np.array(categories),
            np.zeros(count),
        )
    )


def test_diversity_is_familiar_categories_over_their_visits():
    habits = Habits.of(visits([7, 7, 7, 3, 3, 9]), 10)
    assert habits.familiar_categories.tolist() == [7, 3, 9]
    assert habits.diversity == 3 / 6


def test_a_long_window_needs_more_than_one_visit_except_the_last():
    habits = Habits.of(visits([1] * 100 + [2, 3, 3] + [1] * 100 + [4]), 300)
    assert habits.familiar_categories.tolist() == [1, 3, 4]


def test_old_categories_lapse_but_a_rare_visitor_keeps_some():
    daily = visits([1] + [2] * 40, [day * DAY for day in range(41)])
    assert Habits.of(daily, 41 * DAY).familiar_categories.tolist() == [2]
    assert Habits.of(visits([1, 2]), 3650 * DAY).familiar_categories.tolist() == [1, 2]


def test_a_like_is_a_visit_only_without_a_watch():
    found = visits(
        [1, 1, 2, 3], items=[5, 5, 6, 7], actions=[1, Action.LIKE, Action.LIKE, Action.DISLIKE]
    )
    assert found.items.tolist() == [5, 6]


def test_equation_4_at_a_sessions_start_and_one_choice_within_it():
    history = visits([1, 1, 2, 2, 1, 3, 4], [0, 60, DAY, DAY + 1, DAY + 2, DAY + 3, 2 * DAY])
    assert novelty.session_starts(history).tolist() == [2, 6]
    shares = [share for _, share in novelty.outcomes(history, np.array([2, 3, 5]))]
    assert shares == [(3 + novelty.LAPLACE) / (4 + 2 * novelty.LAPLACE), 0, 1]


def test_a_switch_is_not_wandering():
    switch, wander = (Habits.of(visits(c), 9) for c in ([1] * 5 + [2] * 3, [1, 2] * 4))
    assert novelty.wandering(switch) < 0.3 < 0.8 < novelty.wandering(wander)


def test_the_share_shown_is_discounted_and_the_result_bounded():
    assert novelty.corrected(0.4, 0.7) < novelty.corrected(0.4, None) < novelty.corrected(0.4, 0.1)
    assert novelty.corrected(0.0, 1.0) == novelty.LEAST_SHARE
    assert novelty.corrected(1.0, 0.0) == novelty.MOST_SHARE


def test_a_fraction_is_fitted_as_two_weighted_rows():
    rng = np.random.default_rng(0)
    features = rng.uniform(-1, 1, (300, 3))
    shares = np.clip(0.4 + 0.3 * features[:, 0] + rng.normal(0, 0.1, 300), 0, 1)
    ours = Logistic.fit(features, shares, penalty=2.0)
    scaled = (features - ours.centre) * ours.gain
    theirs = LogisticRegression(C=0.5, tol=1e-9).fit(
        np.r_[scaled, scaled], np.repeat([1, 0], 300), np.r_[shares, 1 - shares]
    )
    assert ours.predict(features) == pytest.approx(theirs.predict_proba(scaled)[:, 1], abs=1e-4)
