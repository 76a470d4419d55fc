"""The columns of items that histories and pages need, kept until the catalog changes.

Looking up each event's item again would be most of the cost of a refit.
"""

from functools import lru_cache

import numpy as np

from accounts import sql
from recommender.engine.arrays import Ints
from recommender.store.packing import integer, layout, real

STAND_IN = -1  # the category of an item that has not arrived; 0 is one not looked up yet
STORED = layout(
    id=integer("id"),
    category=integer(f"CASE WHEN title = '' THEN {STAND_IN} ELSE category_id END"),
    incongruity=real("incongruity"),
    source=integer("coalesce(source_id, 0)"),
)
TRAITS = np.dtype([("category", np.int64), ("incongruity", np.float64), ("source", np.int64)])


class Traits:
    def __init__(self) -> None:
        self._by_id = np.zeros(0, TRAITS)  # zeros take no memory until they are written

    def of(self, ids: Ints) -> np.ndarray:
        table = self._by_id
        if ids.max(initial=-1) >= len(table):
            table = self._by_id = np.zeros(2 * ids.max() + 1, TRAITS)
        missing = np.unique(ids[table["category"][ids] == 0])
        if len(missing):
            found = STORED.read(
                "FROM catalog_item WHERE id = ANY(%(ids)s::int8[])",
                {"ids": sql.array(missing.tolist())},
            )
            # The category goes in last, since it tells other threads that the row is ready.
            for column in ("incongruity", "source", "category"):
                table[column][found["id"]] = found[column]
        return table[ids]


def traits_of(ids: Ints) -> np.ndarray:
    [(version,)] = sql.rows("SELECT token FROM catalog_catalogversion")
    return _traits(version).of(ids)


@lru_cache(maxsize=1)
def _traits(version: object) -> Traits:
    return Traits()
