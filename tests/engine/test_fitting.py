import json

import numpy as np
import pytest

from recommender.engine.fitting import fit_reader
from recommender.engine.models import ReaderModel, SiteModel, shipped_site_model
from tests.engine.feed import NOW, Feed

SITE = shipped_site_model()


@pytest.fixture(scope="module")
def feed():
    return Feed(1200, 300)


def test_models_survive_json(feed):
    history = feed.history(range(1, 60), 3000)
    reader = fit_reader(history, SITE, NOW)
    for model in (reader, SITE):
        numbers = json.loads(json.dumps(model.to_numbers(), allow_nan=False))
        assert type(model).from_numbers(numbers).to_numbers() == numbers
    again = ReaderModel.from_numbers(reader.to_numbers())
    assert feed.page(history, reader=again) == feed.page(history, reader=reader)


@pytest.mark.parametrize("kind", [ReaderModel, SiteModel])
def test_an_unknown_version_is_refused(kind):
    with pytest.raises(ValueError, match="version 99"):
        kind.from_numbers({"version": 99})


def test_a_light_reader_is_the_population(feed):
    assert fit_reader(feed.history([1, 2, 3]), SITE, NOW) == ReaderModel()


@pytest.mark.parametrize("strategy", ["adaptive", "paper"])
def test_a_reader_who_always_leaves_earns_a_higher_preference(feed, strategy):
    history = feed.history(range(1, 200), 86400)
    own, population = (
        feed.page(history, strategy, reader).novelty_preference
        for reader in (fit_reader(history, SITE, NOW), None)
    )
    assert own > population


def test_a_warm_refit_keeps_the_coefficients_until_the_history_has_grown(feed):
    first = fit_reader(feed.history(range(1, 101)), SITE, NOW)
    soon, later = (fit_reader(feed.history(range(1, end)), SITE, NOW, first) for end in (103, 140))
    assert soon.adjustments is first.adjustments
    assert soon.boredom != first.boredom
    assert later.visits == 139


@pytest.mark.parametrize("gap", [0, 1e-3, 3e7])
def test_odd_times_give_finite_pages(feed, gap):
    history = feed.history([1, 301, 601] * 10, gap)
    for strategy in ("adaptive", "paper"):
        page = feed.page(history, strategy, fit_reader(history, SITE, NOW))
        assert np.isfinite(page.blend)
        assert len(page.entries) == 10
