"""Replays a log with implicit's models as rivals, alone and diversified by pyversity.

python -m benchmarks.peers DIR [REPORT.html]
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyversity
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender, CosineRecommender
from implicit.utils import ParameterWarning
from scipy.sparse import csr_matrix

from catalog.embed import encode
from recommender.engine.arrays import Floats, Ints
from recommender.evaluation import html_report
from recommender.evaluation.baselines import PAGE, Contender, best_page, tune
from recommender.evaluation.evaluate import evaluate
from recommender.evaluation.folders import read_folder
from recommender.evaluation.replay import Moment, Progress, Replay

# A model is fitted again this many times over a fifth of the log. The reader's own row is always
# current.
REFITS = 8
# pyversity picks from this many of a model's best, with its default diversity.
SHORTLIST = 100

GRIDS: dict[str, list[Callable[[], Any]]] = {
    "implicit ALS": [
        partial(
            AlternatingLeastSquares,
            factors,
            regularization,
            alpha,
            iterations=10,
            random_state=0,
            num_threads=1,
        )
        for factors in (8, 32)
        for regularization, alpha in ((1.0, 1.0), (1.0, 10.0), (30.0, 10.0))
    ],
    "implicit cosine": [partial(CosineRecommender, K=k, num_threads=1) for k in (5, 20, 100, 500)],
    "implicit BM25": [
        partial(BM25Recommender, K=k, K1=k1, B=b, num_threads=1)
        for k in (5, 20, 200)
        for k1, b in ((1.2, 0.25), (1.2, 0.75), (100.0, 0.8))
    ],
}


class Peer:
    """One of implicit's models, fitted on the events before the moment that it is asked about."""

    def __init__(self, replay: Replay, make: Callable[[], Any]) -> None:
        self._replay, self._make = replay, make
        self._model: Any = None
        self._fitted = -1
        self._scored: tuple[Moment, Floats] | None = None

    def __call__(self, moment: Moment) -> Ints:
        catalog = self._replay.catalog
        return catalog.items.ids[best_page(catalog, self._scores(moment))]

    def diversified(self, method: str, moment: Moment) -> Ints:
        catalog, scores = self._replay.catalog, self._scores(moment)
        rows = best_page(catalog, scores, SHORTLIST)
        if len(rows):
            # MMR weighs relevance against cosines, so it needs the same range.
            relevance = (scores[rows] - scores[rows].min()) / max(np.ptp(scores[rows]), 1e-12)
            vectors = catalog.items.vectors[rows]
            rows = rows[pyversity.diversify(vectors, relevance, PAGE, method).indices]
        return catalog.items.ids[rows]

    def _scores(self, moment: Moment) -> Floats:
        if self._scored is None or self._scored[0] is not moment:
            self._refit(moment.time)
            rows = np.unique(self._replay.catalog.rows(moment.history.items))
            own = self._matrix(np.zeros_like(rows), rows, 1)
            if isinstance(self._model, AlternatingLeastSquares):
                scores = self._model.item_factors @ self._model.recalculate_user(0, own)
            else:
                scores = (own @ self._model.similarity).toarray()[0]
            # Popularity breaks ties, so that a page is full of something sensible.
            self._scored = moment, scores + 1e-12 * self._replay.catalog.items.popularity
        return self._scored[1]

    def _refit(self, now: float) -> None:
        data = self._replay.dataset
        step = max(len(data.log) // (5 * REFITS), 1)
        known = int(np.searchsorted(data.log.times, now))
        known = known // step * step or known
        if known != self._fitted:
            log = data.log.select(slice(known))
            log = log.select(log.first_takes())
            rows = self._replay.catalog.rows(log.items)
            self._model, self._fitted = self._make(), known
            with warnings.catch_warnings(action="ignore", category=ParameterWarning):
                self._model.fit(
                    self._matrix(log.users, rows, len(data.user_keys)), show_progress=False
                )

    def _matrix(self, users: Ints, rows: Ints, user_count: int) -> csr_matrix:
        shape = (user_count, len(self._replay.dataset.ids))
        return csr_matrix((np.ones(len(rows)), (users, rows)), shape)


def peers(replay: Replay, split: float, progress: Progress) -> dict[str, Contender]:
    grids: dict[str, list[Contender]] = {
        name: [Peer(replay, make) for make in grid] for name, grid in GRIDS.items()
    }
    contenders: dict[str, Contender] = {}
    for name, setting in tune(replay, split, grids, progress).items():
        contenders[name] = peer = Peer(replay, GRIDS[name][setting])
        for method in ("mmr", "dpp"):
            contenders[f"{name} + {method.upper()}"] = partial(peer.diversified, method)
    return contenders


def _show_stage(stage: str, done: int, total: int) -> None:
    if done == 1:
        print(stage, file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    dataset = read_folder(Path(sys.argv[1]), encode, time.time())
    report = evaluate(dataset, progress=_show_stage, rivals=[peers])
    print(report.text())
    for path in sys.argv[2:]:
        Path(path).write_text(html_report.render(report), encoding="utf-8")
