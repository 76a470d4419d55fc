"""Learning a site's own model from its log."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from recommender.engine import novelty
from recommender.engine.arrays import Floats
from recommender.engine.logistic import Logistic
from recommender.engine.models import SiteModel, shipped_site_model
from recommender.engine.ranker import SIGNALS, Ranker
from recommender.evaluation import lessons, training
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.lessons import Lessons
from recommender.evaluation.replay import Progress, Replay, silent

MOST_EVENTS = 500_000
# Below these a site keeps what it has: a few readers' quirks are no guide to the next reader.
FEWEST_EVENTS, FEWEST_EXAMPLES = 1000, 300
HELD_OUT = 0.15
UNITS = 24
FEWEST_FOR_UNITS = 1500
REGRESSION_PENALTY = 25.0


def learn_site(dataset: Dataset, current: SiteModel, *, progress: Progress = silent) -> SiteModel:
    """The site's next model, or `current` itself when its log is too short.

    The ranker and each regression are replaced only if the new one, fitted without the latest
    examples, predicts those better. It is then fitted again with them.
    """
    return improve(*study(dataset, current, progress))


def study(dataset: Dataset, current: SiteModel, progress: Progress) -> tuple[SiteModel, Lessons]:
    """`current` with the site's own HSMMs and category shares, and the examples of its log."""
    if len(dataset.log) < FEWEST_EVENTS:
        return current, Lessons({}, [], [])
    dataset = replace(dataset, log=dataset.log.select(slice(-MOST_EVENTS, None)))
    site = lessons.population([dataset], current)
    site = replace(site, category_shares=lessons.category_shares(dataset))
    return site, lessons.collect(Replay(dataset), site, progress)


def improve(site: SiteModel, taught: Lessons, without: Collection[str] = ()) -> SiteModel:
    """`without` names features and signals that the model must not use, for an ablation."""
    if not (taught.outcomes or taught.choices or without):
        return site
    regressions = {
        name: _better_regression(
            current, taught.outcomes.get(name, np.empty((0, 0))), _columns(name, without)
        )
        for name, current in site.regressions.items()
    }
    blind = [column for column, name in enumerate(SIGNALS) if name in without]
    ranker = _better_ranker(site.ranker, taught.choices, blind)
    offer = _better_regression(site.offer, _offer_table(taught, regressions, ranker), [])
    return replace(site, regressions=regressions, ranker=ranker, offer=offer)


def _offer_table(taught: Lessons, regressions: dict[str, Logistic], ranker: Ranker) -> Floats:
    rows = []
    for offer in taught.offers:
        regression = regressions["within" if offer.in_session else "start"]
        preference, scores = (
            regression.predict(offer.features[None])[0],
            ranker.scores(offer.signals),
        )
        features = novelty.offer_features(preference, scores, offer.novel, offer.in_session)
        rows.append((*features, offer.took_novel))
    return np.array(rows)


def fit_regression(table: Floats, blind: Sequence[int] = ()) -> Logistic:
    features = table[:, :-1].copy()
    features[:, list(blind)] = 0
    return Logistic.fit(features, table[:, -1], REGRESSION_PENALTY)


def _columns(regression: str, without: Collection[str]) -> list[int]:
    names = novelty.PAPER_FEATURES if regression == "paper" else novelty.FEATURES
    return [column for column, name in enumerate(names) if name in without]


def _better_regression(current: Logistic, table: Floats, blind: list[int]) -> Logistic:
    gain = current.gain.copy()
    gain[blind] = 0
    current = replace(current, gain=gain) if blind else current
    if len(table) < FEWEST_EXAMPLES:
        return current
    earlier, latest = np.split(table, [int(len(table) * (1 - HELD_OUT))])

    def loss(model: Logistic) -> float:
        shares, targets = model.predict(latest[:, :-1]).clip(1e-9, 1 - 1e-9), latest[:, -1]
        return -float(targets @ np.log(shares) + (1 - targets) @ np.log1p(-shares))

    won = loss(fit_regression(earlier, blind)) < loss(current)
    return fit_regression(table, blind) if won else current


def _better_ranker(current: Ranker, choices: list[training.Choice], blind: list[int]) -> Ranker:
    if blind:
        weights, hidden = current.weights.copy(), current.hidden.copy()
        weights[:, blind], hidden[blind] = 0, 0
        current = replace(current, weights=weights, hidden=hidden)
    if len(choices) < FEWEST_EXAMPLES:
        return current
    split = int(len(choices) * (1 - HELD_OUT))
    units = UNITS if split >= FEWEST_FOR_UNITS else 0
    fit = partial(
        training.train, prior=shipped_site_model().ranker.weights, units=units, blind=blind
    )
    won = training.loss(fit(choices[:split]), choices[split:]) < training.loss(
        current, choices[split:]
    )
    return fit(choices) if won else current
