"""Fitting one reader: their own HSMMs, and their own novelty coefficients."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from recommender.engine import hsmm, novelty
from recommender.engine.arrays import Floats, Ints
from recommender.engine.boredom import PRIOR_STRENGTH
from recommender.engine.habits import Visits
from recommender.engine.history import History
from recommender.engine.models import CENSORS, ReaderModel, SiteModel

# With fewer visits a reader cannot be told from the population.
FEWEST_VISITS = 12
TOLERANCE = 1e-4
# The latest moments of each kind that the coefficients learn from. Those within a session are
# spread over the whole history.
MOST_MOMENTS = 80
# The coefficients are fitted again once the history has changed by this share.
GROWTH = 0.1
INTERCEPT_PENALTY, PENALTY = 15.0, 60.0


def fit_reader(
    history: History, site: SiteModel, now: float, previous: ReaderModel | None = None
) -> ReaderModel:
    """Fit on a whole history. A `previous` fit is the start, and saves most of the work."""
    visits = Visits.of(history)
    if len(visits) < FEWEST_VISITS:
        return ReaderModel()
    reader = fit_boredom(visits, site, now, previous)
    if previous and abs(len(visits) - previous.visits) < GROWTH * previous.visits:
        return replace(reader, adjustments=previous.adjustments, visits=previous.visits)
    return replace(reader, adjustments=_adjustments(visits, site, reader), visits=len(visits))


def fit_boredom(
    visits: Visits, site: SiteModel, now: float, previous: ReaderModel | None = None
) -> ReaderModel:
    """The paper's HSMM is the reader's alone; `adaptive`'s is shrunk to the population's."""
    if len(visits) < FEWEST_VISITS:
        return ReaderModel()
    return ReaderModel(
        {
            name: hsmm.fit(
                visits.times,
                visits.codes,
                now,
                censor_after=censor,
                start=previous.boredom.get(name) if previous else None,
                prior=site.boredom[name],
                prior_strength=PRIOR_STRENGTH if name == "adaptive" else 0,
                tolerance=TOLERANCE,
            ).parameters
            for name, censor in CENSORS.items()
        }
    )


def examples(
    visits: Visits, moments: Ints, site: SiteModel, reader: ReaderModel
) -> Iterator[tuple[str, Floats, float]]:
    """(regression, features, novel share that followed) for the reader at each of these visits."""
    for habits, share in novelty.outcomes(visits, moments):
        boredom = site.adaptive_boredom(habits, reader)
        features = novelty.features(habits, boredom, site.category_shares)
        yield "within" if habits.in_session else "start", features, share
        if not habits.in_session:
            yield "paper", site.paper_features(habits, reader), share


def _adjustments(visits: Visits, site: SiteModel, reader: ReaderModel) -> dict[str, Floats]:
    starts = novelty.session_starts(visits)
    # A feed offers only new items, so going back to an old one is no choice between its lists.
    firsts = np.unique(visits.items, return_index=True)[1]
    within = np.setdiff1d(firsts, np.r_[0, starts])
    stride = len(within) // MOST_MOMENTS + 1
    moments = np.r_[starts[-MOST_MOMENTS:], within[::-stride]]
    found = defaultdict(list)
    for name, features, share in examples(visits, moments, site, reader):
        found[name].append(np.r_[features, share])
    adjustments = {}
    for name, rows in found.items():
        table = np.array(rows)
        penalties = np.r_[INTERCEPT_PENALTY, np.full(table.shape[1] - 1, PENALTY)]
        adjustments[name] = site.regressions[name].adjustment(
            table[:, :-1], table[:, -1], penalties
        )
    return adjustments
