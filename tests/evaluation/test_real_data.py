"""The targets, on parts of real catalogs and logs small enough to embed in a test."""

import time

import pytest

from catalog.embed import encode
from catalog.formats.items import read_items
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.evaluate import evaluate
from recommender.evaluation.folders import read_folder
from recommender.evaluation.fresh_site import page_shapes
from recommender.evaluation.report import DISTANCE, HIT, NOVEL_SHARE


def encode_briefly(texts):
    return encode([text[:300] for text in texts])


def test_the_three_kinds_of_browsing_on_wikipedia(shared_data):
    items = list(read_items(shared_data / "wikipedia-vital" / "items.csv"))[::10]
    catalog = Dataset.from_records(items, [], encode_briefly)
    for name in ("paper", "adaptive"):
        for gap in (0.002, 120):
            focused, switched, exploring = page_shapes(catalog, STRATEGIES[name], 40, gap).values()
            assert focused.novelty_preference < switched.novelty_preference
            assert switched.novelty_preference < exploring.novelty_preference
    assert focused.from_first >= 8
    assert switched.from_second >= 5
    assert switched.from_first + switched.from_second >= 7
    assert exploring.categories >= 6


def test_adaptive_on_mars(shared_data):
    report = evaluate(read_folder(shared_data / "mars-en", encode_briefly, time.time()))
    ours, rival = report.page_measures["adaptive"], report.page_measures["co-visitation"]
    assert ours[HIT][0] > rival[HIT][0]
    assert ours[DISTANCE][0] > rival[DISTANCE][0] + 0.1
    assert ours[NOVEL_SHARE][0] == pytest.approx(report.novel_share_taken[0], abs=0.05)
