"""The engine's catalog, on pgvector."""

from collections.abc import Mapping, Sequence

import numpy as np
from django.conf import settings

from accounts import sql
from recommender.engine.arrays import Ints
from recommender.engine.candidates import CoVisits, Items, Lookup
from recommender.engine.tally import NO_TREND
from recommender.store.lookups import Search
from recommender.store.packing import (
    NEIGHBOUR,
    TREND,
    integer,
    layout,
    moment,
    real,
    unix_seconds,
    vector,
)
from recommender.store.selection import Selection, category_sizes

_NO_TREND = np.full(TREND.shape, NO_TREND, TREND.base).tobytes().hex()
ITEMS = layout(
    id=integer("item.id"),
    category=integer("category_id"),
    incongruity=real("incongruity"),
    surprise=real("surprise"),
    published=moment("published"),
    popularity=real("popularity"),
    trend=(f"coalesce(tally.trend, '\\x{_NO_TREND}')", TREND),
    vector=vector("vector"),
)


class StoredCatalog:
    """The catalog as one user sees it under some filters."""

    def __init__(self, version: str, user_id: int | None, selection: Selection) -> None:
        self._version, self._user_id, self._selection = version, user_id, selection

    def category_sizes(self) -> Mapping[int, int]:
        return category_sizes(self._version, self._selection)

    def describe(self, ids: Ints) -> Items:
        return describe(ids.tolist())

    def co_visits(self, anchors: Ints) -> CoVisits:
        found = sql.rows(
            """SELECT item_id, neighbours FROM recommender_tally
               WHERE item_id = ANY(%(anchors)s::int8[]) ORDER BY item_id""",
            {"anchors": sql.array(anchors.tolist())},
        )
        pairs = np.frombuffer(b"".join(packed for _, packed in found), NEIGHBOUR)
        counts = [len(packed) // NEIGHBOUR.itemsize for _, packed in found]
        return CoVisits(
            np.array([anchor for anchor, _ in found], np.int64).repeat(counts),
            pairs["other"].astype(np.int64),
            pairs["weights"].astype(np.float64),
        )

    def search(self, lookups: Sequence[Lookup], exclude: Ints) -> Items:
        search = Search(self._selection, self._version, settings.EXACT_SEARCH)
        found = search.statement(lookups)
        reader = {"user": self._user_id, "exclude": sql.array(exclude.tolist())}
        return _read_items(found, search.parameters | reader)


def describe(ids: Sequence[int]) -> Items:
    return _read_items("SELECT DISTINCT unnest(%(ids)s::int8[]) AS id", {"ids": sql.array(ids)})


def _read_items(ids_query: str, parameters: dict[str, object]) -> Items:
    # OFFSET 0 keeps each join a lookup by key, whatever the planner guesses of the row counts.
    rows = ITEMS.read(
        f"""FROM ({ids_query}) found,
            LATERAL (SELECT * FROM catalog_item WHERE id = found.id OFFSET 0) item,
            LATERAL (SELECT vector FROM catalog_embedding WHERE item_id = found.id OFFSET 0) stored
            LEFT JOIN LATERAL (
                SELECT trend FROM recommender_tally WHERE item_id = found.id OFFSET 0
            ) tally ON true""",
        parameters,
    )
    rows = rows.take(np.argsort(rows["id"]))
    return Items(
        ids=rows["id"].astype(np.int64),
        vectors=rows["vector"]["values"].astype(np.float32),
        categories=rows["category"].astype(np.int64),
        incongruity=rows["incongruity"].astype(np.float64),
        surprise=rows["surprise"].astype(np.float64),
        published=unix_seconds(rows["published"]),
        popularity=rows["popularity"].astype(np.float64),
        trend=rows["trend"].astype(np.float64),
    )
