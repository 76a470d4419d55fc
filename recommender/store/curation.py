"""Pins, boosts and the latest from each source. Read once for each version of the catalog."""

from functools import lru_cache

import numpy as np

from accounts import sql
from recommender.engine.arrays import Floats, Ints

LATEST_OF_A_SOURCE = 2


@lru_cache(maxsize=1)
def load_pins(version: str) -> dict[int, int]:
    """The slot of each pinned item, the earliest slot first."""
    return dict(
        sql.rows(
            """SELECT id, pinned_slot FROM catalog_item
               WHERE pinned_slot IS NOT NULL AND servable ORDER BY pinned_slot, id"""
        )
    )


@lru_cache(maxsize=1)
def load_boosts(version: str) -> tuple[Ints, Floats]:
    found = sql.rows("SELECT id, boost FROM catalog_item WHERE NOT boost = 1 AND servable")
    return np.array([pk for pk, _ in found], np.int64), np.array([boost for _, boost in found])


@lru_cache(maxsize=1)
def load_latest_of_sources(version: str) -> Ints:
    """Newest first. However much a source publishes, it has the same few places here."""
    found = sql.rows(
        f"""SELECT latest.id FROM catalog_source source, LATERAL (
                SELECT id, published FROM catalog_item WHERE source_id = source.id AND servable
                ORDER BY published DESC, id DESC LIMIT {LATEST_OF_A_SOURCE}
            ) latest ORDER BY published DESC, latest.id DESC"""
    )
    return np.array([pk for (pk,) in found], np.int64)
