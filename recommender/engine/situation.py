"""All that is known of a request before its candidates are fetched."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.boredom import Boredom
from recommender.engine.candidates import Catalog, CoVisits
from recommender.engine.habits import Habits, Visits
from recommender.engine.pages import PageRequest
from recommender.engine.taste import Taste

CO_VISIT_ANCHORS = 12


@dataclass
class Situation:
    """Each part is worked out on first use, so a strategy pays only for what it reads."""

    request: PageRequest
    catalog: Catalog

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.request.seed % 2**64)

    @cached_property
    def sizes(self) -> Mapping[int, int]:
        return self.catalog.category_sizes()

    @cached_property
    def habits(self) -> Habits | None:
        """None for a reader who has taken nothing yet."""
        if not self.request.strategy.personal:
            return None
        visits = Visits.of(self.request.history)
        return Habits.of(visits, self.request.now) if len(visits) else None

    @cached_property
    def boredom(self) -> Boredom:
        assert self.habits is not None
        return self.request.site.adaptive_boredom(self.habits, self.request.reader)

    @cached_property
    def taste(self) -> Taste | None:
        if not self.request.strategy.personal or not len(self.request.history.items):
            return None
        return Taste.of(self.request.history, self.catalog)

    @cached_property
    def anchored(self) -> Taste | None:
        """The taste, if it has anchors and not dislikes alone."""
        return self.taste if self.taste and len(self.taste.ids) else None

    @cached_property
    def co_visits(self) -> tuple[Ints, CoVisits] | None:
        """The pairs in a fixed order, and for each the place of its anchor in the taste."""
        if self.anchored is None or not self.request.strategy.social:
            return None
        anchors = self.anchored.ids[:CO_VISIT_ANCHORS]
        pairs = self.catalog.co_visits(anchors)
        if not len(pairs.anchors):
            return None
        by_id = np.argsort(anchors)
        places = by_id[np.searchsorted(anchors[by_id], pairs.anchors)]
        order = np.argsort(pairs.others * CO_VISIT_ANCHORS + places)
        weights = pairs.weights[order].astype(np.float64)
        return places[order], CoVisits(pairs.anchors[order], pairs.others[order], weights)

    @cached_property
    def familiar(self) -> list[int]:
        """The familiar categories that this request can serve, the present favourite first."""
        if self.habits is None:
            return []
        order = np.argsort(-self.habits.affinity(4.0), kind="stable")
        categories = self.habits.visits.categories[order[self.habits.familiar[order]]]
        return [category for category in categories.tolist() if category in self.sizes]

    @cached_property
    def unfamiliar(self) -> list[int]:
        return sorted(self.sizes.keys() - set(self.familiar))

    @property
    def split_by_category(self) -> bool:
        """Whether categories can tell similar from novel. If not, distance does."""
        return bool(self.familiar and self.unfamiliar)
