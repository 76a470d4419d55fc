"""The pipeline's own contenders: the site's strategies, and `adaptive` with one part taken out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from recommender.engine.arrays import Bools, Ints
from recommender.engine.candidates import Catalog
from recommender.engine.habits import Habits, Visits
from recommender.engine.history import History
from recommender.engine.models import ReaderModel, SiteModel, shipped_site_model
from recommender.engine.pages import no_ids
from recommender.engine.pipeline import build_pages
from recommender.engine.strategies import STRATEGIES, Strategy
from recommender.evaluation import learning
from recommender.evaluation.baselines import tuning_queries
from recommender.evaluation.replay import Moment, Progress, Readers, Replay

ADAPTIVE = STRATEGIES["adaptive"]
RELEVANCE = replace(ADAPTIVE, preference=None, spread=lambda pool: None, order="rank")
# The features and signals that each ablation learns without.
ABLATIONS = {
    "no HSMM": ("ncp", "log_ncp", "bored", "dpref", "dpref_outside"),
    "no incongruity": ("incongruity", "surprise"),
}


@dataclass(frozen=True)
class Variant:
    strategy: Strategy
    readers: Readers
    catalog: Catalog
    preferences: list[float] = field(default_factory=list)  # of each page so far

    def __call__(self, moment: Moment) -> Ints:
        reader = self.readers.of(moment.user, moment.history) if self.strategy.personal else None
        request = moment.request(self.strategy, self.readers.site, reader)
        page = build_pages(request, self.catalog)[0]
        self.preferences.append(page.novelty_preference)
        return np.array([entry.item for entry in page.entries], np.int64)


def learn(replay: Replay, split: float, progress: Progress) -> dict[str, Readers]:
    """The site as it would have learned by `split`: in full, and under each ablation."""
    site, taught = learning.study(replay.dataset.before(split), shipped_site_model(), progress)
    omissions = {"full": (), **ABLATIONS}
    models = {}
    for done, (name, without) in enumerate(omissions.items(), 1):
        models[name] = Readers(learning.improve(site, taught, without))
        progress("Fitting the weights", done, len(omissions))
    return models


def variants(
    replay: Replay, split: float, models: dict[str, Readers], progress: Progress
) -> dict[str, Variant]:
    full = models["full"]
    moments = replay.moments(tuning_queries(replay, split), "Choosing a fixed λ", progress)
    taken = [unfamiliar_items(replay, moment)(np.array([moment.item]))[0] for moment in moments]
    share = (sum(taken) + 1) / (len(taken) + 2)
    configurations = {
        **{name: (strategy, full) for name, strategy in STRATEGIES.items()},
        "adaptive, λ fixed": (
            replace(ADAPTIVE, preference=lambda pool, scores: float(share)),
            full,
        ),
        **{f"adaptive, {name}": (ADAPTIVE, models[name]) for name in ABLATIONS},
        "adaptive, shipped weights": (ADAPTIVE, Readers(shipped_site_model(), _unfitted)),
        "relevance alone": (RELEVANCE, full),
    }
    return {name: Variant(*parts, replay.catalog) for name, parts in configurations.items()}


def unfamiliar_items(replay: Replay, moment: Moment) -> Callable[[Ints], Bools]:
    """A test of whether items are in categories outside the reader's familiar set."""
    visits = Visits.of(moment.recent)
    familiar = Habits.of(visits, moment.time).familiar_categories if len(visits) else no_ids()
    categories = replay.dataset.categories
    return lambda items: (categories[replay.catalog.rows(items), None] != familiar).all(axis=1)


def _unfitted(history: History, site: SiteModel, now: float) -> ReaderModel:
    return ReaderModel()
