"""The columns of items that histories and pages need, kept until the catalog changes.

Looking up each event's item again would be most of the cost of a refit.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from accounts import sql
from recommender.engine.arrays import Floats, Ints
from recommender.store.packing import integer, layout, real

STAND_IN = -1  # the category of an item that has not arrived; 0 is one not looked up yet
STORED = layout(
    id=integer("id"),
    category=integer(f"CASE WHEN title = '' THEN {STAND_IN} ELSE category_id END"),
    incongruity=real("incongruity"),
    source=integer("coalesce(source_id, 0)"),
)


class Traits(NamedTuple):
    categories: Ints
    incongruity: Floats
    sources: Ints

    @classmethod
    def blank(cls, size: int) -> "Traits":
        # Zeros take no memory until they are written.
        return cls(np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.int64))


class KnownTraits:
    def __init__(self) -> None:
        self._by_id = Traits.blank(0)

    def of(self, ids: Ints) -> Traits:
        table = self._by_id
        if ids.max(initial=-1) >= len(table.categories):
            table = self._by_id = Traits.blank(2 * ids.max() + 1)
        if len(missing := np.unique(ids[table.categories[ids] == 0])):
            found = STORED.read(
                "FROM catalog_item WHERE id = ANY(%(ids)s::int8[])",
                {"ids": sql.array(missing.tolist())},
            )
            table.incongruity[found["id"]] = found["incongruity"]
            table.sources[found["id"]] = found["source"]
            # The category goes in last, since it tells other threads that the row is ready.
            table.categories[found["id"]] = found["category"]
        return Traits._make(column[ids] for column in table)


@lru_cache(maxsize=1)
def traits_at(version: str) -> KnownTraits:
    return KnownTraits()
