"""Which pins a scroll has still to show, and which items it must not."""

import numpy as np

from accounts import sql
from recommender.engine.arrays import Ints
from recommender.engine.candidates import Named
from recommender.requests import Cursor, Options
from recommender.store import served
from recommender.store.catalog import StoredCatalog
from recommender.store.curation import load_pins
from recommender.store.selection import Selection
from recommender.store.state import State


def pins_waiting(state: State, options: Options, cursor: Cursor) -> dict[int, int]:
    """Each one's place, counted from the top of this page, the earliest first."""
    slots = load_pins(state.catalog_version)
    if not slots:
        return {}
    catalog = StoredCatalog(state.catalog_version, state.user_id, Selection.of(state, options))
    lookup = Named(np.fromiter(slots, np.int64))
    allowed = catalog.search([lookup], ruled_out(options, cursor)).ids.tolist()
    before = len(served.load_scroll(cursor.visit)) if allowed else 0
    return {item: slot - 1 - before for item, slot in slots.items() if item in allowed}


def count_due(pins: dict[int, int], size: int) -> int:
    return min(sum(place < size for place in pins.values()), size)


def ruled_out(options: Options, cursor: Cursor) -> Ints:
    """The items that this scroll has had, and those that the caller excludes."""
    ids = served.load_scroll(cursor.visit) if cursor.number else []
    if options.exclude:
        statement = "SELECT id FROM catalog_item WHERE key = ANY(%(keys)b::text[])"
        ids += [pk for (pk,) in sql.rows(statement, {"keys": list(options.exclude)})]
    return np.array(ids, np.int64)
