"""The paper's three kinds of browsing, on a site that has a catalog and no other reader."""

from dataclasses import dataclass, replace

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.fitting import fit_reader
from recommender.engine.history import Action, History
from recommender.engine.memory import MemoryCatalog
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import Page, PageRequest, build_pages
from recommender.engine.strategies import Strategy
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.replay import Replay

# The category of each item of a history, as a place in a random order of the categories.
CASES = {"focused": [0] * 9, "transitional": [0] * 5 + [1] * 3, "exploratory": list(range(7))}
SMALLEST_CATEGORY = 20


@dataclass(frozen=True, slots=True)
class Shape:
    """Means over the pages of 10 for one kind of history."""

    novelty_preference: float
    from_first: float  # items of the history's first category
    from_second: float
    categories: float


class FreshSite:
    """A catalog whose undated items were added a day ago, with the shipped model."""

    def __init__(self, dataset: Dataset) -> None:
        newest = float(np.nanmax(np.r_[dataset.published, 0]))
        self.now = newest + 86400
        published = np.nan_to_num(dataset.published, nan=newest)
        self.dataset = replace(dataset, published=published, log=dataset.log.select(slice(0)))
        self.catalog: MemoryCatalog = Replay(self.dataset).catalog

    def history(self, rows: Ints, times: np.ndarray) -> History:
        data, watches = self.dataset, np.full(len(rows), int(Action.WATCH))
        return History(
            data.ids[rows], times, watches, data.categories[rows], data.incongruity[rows]
        )

    def page(self, request: PageRequest) -> tuple[Page, Ints]:
        """The first page, and the rows of its items."""
        self.catalog.move_to(request.now, request.history.items)
        page = build_pages(request, self.catalog)[0]
        return page, self.catalog.rows(np.array([entry.item for entry in page.entries], np.int64))


def page_shapes(
    dataset: Dataset, strategy: Strategy, trials: int = 200, gap: float = 120
) -> dict[str, Shape]:
    """Random histories whose items are `gap` seconds apart."""
    site, model, rng = FreshSite(dataset), shipped_site_model(), np.random.default_rng(0)
    labels, sizes = np.unique(dataset.categories, return_counts=True)
    shapes = {}
    for case, plan in CASES.items():
        found = []
        for seed in range(trials):
            order = rng.permutation(labels[sizes >= SMALLEST_CATEGORY])
            rows = np.concatenate(
                [
                    rng.choice(np.flatnonzero(dataset.categories == order[place]), count, False)
                    for place, count in enumerate(np.bincount(plan))
                ]
            )
            history = site.history(rows, site.now - gap * np.arange(len(rows), 0, -1))
            reader = fit_reader(history, model, site.now)
            page, shown = site.page(PageRequest(strategy, history, reader, model, site.now, seed))
            served = dataset.categories[shown]
            first, second = ((served == label).sum() for label in order[:2])
            found.append((page.novelty_preference, first, second, len(set(served))))
        shapes[case] = Shape(*np.mean(found, axis=0).tolist())
    return shapes
