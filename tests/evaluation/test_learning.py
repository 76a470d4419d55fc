from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.models import shipped_site_model
from recommender.engine.ranker import SIGNALS, Ranker
from recommender.evaluation import learning, ship, synthetic, training
from recommender.evaluation.lessons import Lessons
from recommender.evaluation.training import Choice

SHIPPED = shipped_site_model()
TRUTH = SIGNALS.index("cos_last")


def choices(count, weight, seed=0):
    rng = np.random.default_rng(seed)
    signals = np.zeros((count, 20, len(SIGNALS)), np.float32)
    signals[..., TRUTH] = rng.normal(size=(count, 20))
    taken = (weight * signals[..., TRUTH] + rng.gumbel(size=(count, 20))).argmax(axis=1)
    return [Choice(*pair) for pair in zip(signals, taken, strict=True)]


def test_training_recovers_a_weight_and_keeps_those_it_never_sees():
    ranker = training.train(choices(1500, 2.0), SHIPPED.ranker.weights, units=0)
    assert ranker.weights[0, TRUTH] == pytest.approx(2.0, abs=0.15)
    assert ranker.weights[0, SIGNALS.index("disliked")] == ship.PRIOR["disliked"]


def test_the_hidden_layer_learns_what_a_sum_cannot():
    middling = [Choice(c.signals, np.abs(c.signals[:, TRUTH]).argmin()) for c in choices(500, 0)]
    flat, deep = (training.train(middling, SHIPPED.ranker.weights, units) for units in (0, 8))
    assert training.loss(deep, middling) < training.loss(flat, middling) - 0.5


def test_new_weights_are_kept_only_if_better_on_the_latest_events():
    weights = np.zeros_like(SHIPPED.ranker.weights)
    weights[0, TRUTH] = 2
    current = replace(SHIPPED, ranker=Ranker.linear(weights))
    stale = Lessons({}, choices(340, -2) + choices(60, 2), [])
    assert learning.improve(current, stale).ranker is current.ranker
    changed = Lessons({}, choices(400, -2), [])
    assert learning.improve(current, changed).ranker.weights[0, TRUTH] < -1


def test_a_short_log_changes_nothing(news):
    assert learning.learn_site(news.before(news.log.times[200]), SHIPPED) is SHIPPED


def test_a_news_site_learns_to_prefer_fresh_items(news):
    site = learning.learn_site(news, SHIPPED)
    age = SIGNALS.index("age")
    assert site.ranker.weights[0, age] < SHIPPED.ranker.weights[0, age]
    assert sum(site.category_shares.values()) == pytest.approx(1)


def test_shipped_weights_never_read_a_test_period():
    data = synthetic.news_log(days=2, stories_a_day=60, readers=20)
    known = np.count_nonzero(data.log.times < data.test_start())
    other = replace(data.log, items=np.r_[data.log.items[:known], data.log.items[known:][::-1]])
    one, two = (ship.shipped_from([replace(data, log=log)]) for log in (data.log, other))
    assert one.to_numbers() == two.to_numbers()
