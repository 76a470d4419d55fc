"""Where in a scroll a page will stand."""

from dataclasses import dataclass, field

import numpy as np
from django.utils.functional import cached_property

from accounts import sql
from recommender.arms import Arm, arm_for
from recommender.engine.arrays import Ints
from recommender.engine.candidates import Named
from recommender.requests import Cursor, Options
from recommender.store import served
from recommender.store.catalog import StoredCatalog
from recommender.store.curation import load_pins
from recommender.store.selection import Selection
from recommender.store.state import State


@dataclass
class Position:
    """The top of a new visit, unless a cursor is given. Each part is read once, on first use."""

    state: State
    options: Options
    cursor: Cursor = field(default_factory=Cursor.new_visit)
    after: int | None = None  # the last item of the page before

    @cached_property
    def arm(self) -> Arm:
        return arm_for(self.state, self.options)

    @cached_property
    def selection(self) -> Selection:
        return Selection.of(self.state, self.options)

    @cached_property
    def ruled_out(self) -> Ints:
        """The items that this scroll has had, and those that the caller excludes."""
        statement = "SELECT id FROM catalog_item WHERE key = ANY(%(keys)b::text[])"
        keys = list(self.options.exclude)
        excluded = [pk for (pk,) in sql.rows(statement, {"keys": keys})] if keys else []
        return np.array(self._above + excluded, np.int64)

    @cached_property
    def pins(self) -> dict[int, int]:
        """The places of those still to show, counted from this page's top, the earliest first."""
        slots = load_pins(self.state.catalog_version)
        if not slots:
            return {}
        lookup = Named(np.fromiter(slots, np.int64))
        allowed = self.catalog().search([lookup], self.ruled_out).ids.tolist()
        return {pin: slot - 1 - len(self._above) for pin, slot in slots.items() if pin in allowed}

    @property
    def pins_due(self) -> int:
        """How many belong on this page."""
        size = self.options.size
        return min(sum(place < size for place in self.pins.values()), size)

    def catalog(self, selection: Selection | None = None) -> StoredCatalog:
        state = self.state
        return StoredCatalog(state.catalog_version, state.user_id, selection or self.selection)

    @cached_property
    def _above(self) -> list[int]:
        return served.load_scroll(self.cursor.visit) if self.cursor.number else []
