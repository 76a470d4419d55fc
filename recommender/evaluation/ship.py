"""Regenerates the model that a new site starts from.

    python -m recommender.evaluation.ship DIR [DIR ...]

Each folder has items.csv and events.csv. The test period of each log is never read.
"""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from catalog.embed import encode
from recommender.engine.logistic import Logistic
from recommender.engine.models import REGRESSIONS, SHIPPED, SiteModel
from recommender.engine.ranker import CO_VISITS, CONDITIONS, CONTENT, SIGNALS, TRAFFIC, Ranker
from recommender.evaluation import lessons, training
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.folders import read_folder
from recommender.evaluation.learning import fit_regression
from recommender.evaluation.replay import Replay, silent

# Where training starts. The logs have no likes, dislikes or impressions, so those three stay.
PRIOR = {
    "liked": 0.7,
    "disliked": -2.5,
    "passed_over": -1.5,
    "cos_recent": 1.0,
    "affinity_now": 1.0,
}
# These may only count for an item. Weights that offset each other in one log go wrong on a site
# that has some of the signals and not the others.
GOOD = (*TRAFFIC, *CONTENT, *CO_VISITS, "surprise", "same_category", "affinity_now", "affinity")
# Leaves the preference as the history gave it. How far to trust a ranker is each site's to learn.
NO_OFFER = Logistic(np.zeros(3), np.array([0.5, 0.0, 0.0]), np.array([0.0, 2.0, 0.0, 0.0]))
# An undated item is as old as its first event, so in these logs age tells of popularity.
DATES = [SIGNALS.index(name) for name in ("age", "fresh", "published_with_last")]
FRESHNESS = {"age": -0.2, "fresh": 0.5}


def shipped_from(datasets: list[Dataset]) -> SiteModel:
    datasets = [dataset.before(dataset.test_start()) for dataset in datasets]
    site = lessons.population(
        datasets, SiteModel({}, {}, Ranker.linear(_weights(PRIOR)), NO_OFFER, {})
    )
    replays = (Replay(data, alone=alone) for data in datasets for alone in (False, True))
    return taught_by(site, [lessons.collect(replay, site, silent) for replay in replays])


def taught_by(site: SiteModel, taught: list[lessons.Lessons]) -> SiteModel:
    regressions = {
        name: fit_regression(np.concatenate([part.outcomes[name] for part in taught]))
        for name in REGRESSIONS
    }
    choices = [choice for part in taught for choice in part.choices]
    ranker = training.train(
        choices,
        _weights(PRIOR),
        units=0,
        blind=DATES,
        positive=[SIGNALS.index(name) for name in GOOD],
    )
    return replace(
        site, regressions=regressions, ranker=Ranker.linear(ranker.weights + _weights(FRESHNESS))
    )


def _weights(named: dict[str, float]) -> np.ndarray:
    return np.pad([[named.get(name, 0.0) for name in SIGNALS]], ((0, len(CONDITIONS)), (0, 0)))


def save(site: SiteModel) -> None:
    numbers = json.loads(
        json.dumps(site.to_numbers()), parse_float=lambda x: float(f"{float(x):.6g}")
    )
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in numbers.items())
    SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    save(shipped_from([read_folder(Path(folder), encode, time.time()) for folder in sys.argv[1:]]))
