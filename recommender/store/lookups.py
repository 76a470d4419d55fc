"""The engine's lookups as one SQL statement."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

from accounts import sql
from recommender.engine.candidates import (
    SHUFFLE_RANGE,
    Lookup,
    Named,
    Nearest,
    Sample,
    Top,
)
from recommender.store.packing import vector_text
from recommender.store.selection import Selection, category_sizes, has_duplicates

# Up to this many items, measuring every distance is as fast as the index.
EXACT_UP_TO = 1000
# Under a filter that leaves less than this share, the index misses much and saves little. So up
# to this many items, every distance is measured.
NARROW_SHARE, NARROW_UP_TO = 0.25, 25_000
# Categories that hold this share of the catalog are found sooner by filtering one index than by
# reading each category's own.
BROAD_SHARE = 0.2
MOST_OVERSCAN = 6

# OFFSET 0 keeps the test a probe for each row, so its cost does not grow with the history.
HAS_HAD = """({0}.id IN (SELECT unnest(%(exclude)s::int8[])) OR EXISTS (
    SELECT FROM catalog_event WHERE item_id = {0}.id AND user_id = %(user)s::int8 OFFSET 0))"""
HAS_HAD_A_COPY = f"""EXISTS (SELECT FROM catalog_item copy
    WHERE duplicate_of_id = item.id AND {HAS_HAD.format("copy")} OFFSET 0)"""


class Search:
    """Builds SQL that selects the ids found by some lookups, and gathers its parameters."""

    def __init__(self, selection: Selection, version: str, exact: bool) -> None:
        self._conditions, self.parameters = selection.conditions()
        self._sizes = category_sizes(version, selection)
        self._catalog_size = sum(category_sizes(version, Selection()).values())
        allowed = sum(self._sizes.values())
        self._narrow = allowed < min(NARROW_SHARE * self._catalog_size, NARROW_UP_TO)
        self._exact = exact or self._narrow
        self._is_new = f"NOT {HAS_HAD.format('item')}"
        if has_duplicates(version):
            self._is_new += f" AND NOT {HAS_HAD_A_COPY}"
        # When a filter leaves few items, each lookup would walk a whole index to find them.
        self._few = bool(self.parameters) and allowed <= EXACT_UP_TO
        self._table = "allowed" if self._few else "catalog_item"

    def statement(self, lookups: Sequence[Lookup]) -> str:
        found = " UNION ".join(f"({self._ids(lookup)})" for lookup in lookups)
        shared = []  # PostgreSQL works out only those that a lookup reads
        if self._few:
            shared.append(
                f"allowed AS MATERIALIZED (SELECT * FROM catalog_item WHERE {self._conditions})"
            )
        if self._narrow:
            shared.append(
                f"""vectors AS MATERIALIZED (SELECT id, category_id, (
                    SELECT vector FROM catalog_embedding WHERE item_id = id) FROM {self._table}
                WHERE {self._conditions} AND category_id = ANY({self._array(list(self._sizes))}))"""
            )
        return f"WITH {', '.join(shared)} {found}" if shared else found

    def _ids(self, lookup: Lookup) -> str:
        if isinstance(lookup, Named):
            named = f"item.id = ANY({self._array(lookup.ids.tolist())})"
            return self._select(f"{named} AND {self._filter(list(self._sizes))}")
        asked = self._sizes if lookup.within is None else lookup.within
        categories = [category for category in asked if category in self._sizes]
        if isinstance(lookup, Nearest):
            return self._nearest(lookup, categories)
        return self._sorted(lookup, categories)

    def _nearest(self, lookup: Nearest, categories: list[int]) -> str:
        distance = f"vector <#> {self._bind(vector_text(lookup.vector))}::halfvec"
        joined = f"{self._table} JOIN catalog_embedding ON item_id = id AND {self._conditions}"
        # Sorting comes first, so that only the nearest are checked against the history.
        exact = f"""SELECT id FROM (
                SELECT id FROM {"vectors" if self._narrow else joined}
                WHERE category_id = ANY({self._array(categories)})
                ORDER BY ({distance}) + 0, id DESC OFFSET 0
            ) item WHERE {self._is_new}"""
        count, limit = self._count(categories), lookup.limit
        if self._exact or count <= EXACT_UP_TO:
            return f"{exact} LIMIT {limit}"
        allowed = self._select(f"item.id = embedding.item_id AND {self._filter(categories)}")
        # A scan finds rows out of order, the more so under a filter or in a large catalog. So it
        # goes on for longer and keeps the best. The exact search runs only if it gave up early.
        overscan = min(round((self._catalog_size / count) ** 2), MOST_OVERSCAN)
        scanned = max(limit * overscan, isqrt(self._catalog_size // 2500) * 10)
        return f"""WITH indexed AS MATERIALIZED (
                SELECT item_id AS id, {distance} AS distance FROM catalog_embedding embedding
                WHERE NOT private AND EXISTS ({allowed} OFFSET 0) ORDER BY 2 LIMIT {scanned})
            (SELECT id FROM indexed ORDER BY distance + 0 LIMIT {limit}) UNION ALL
            ({exact} AND (SELECT count(*) FROM indexed) < {limit} LIMIT {limit})"""

    def _sorted(self, lookup: Top | Sample, categories: list[int]) -> str:
        broad = self._count(categories) >= BROAD_SHARE * self._catalog_size
        if broad and not lookup.per_category:
            return f"SELECT id FROM ({self._best(lookup, self._filter(categories))}) best"
        each = f"""SELECT id FROM unnest({self._array(categories)}) category,
            LATERAL ({self._best(lookup, "category_id = category")}) best"""
        return (
            each if lookup.per_category else f"{each} ORDER BY place, id DESC LIMIT {lookup.limit}"
        )

    def _best(self, lookup: Top | Sample, where: str) -> str:
        """The first rows, each with a `place` that is lowest for the best."""
        limit = f"LIMIT {lookup.limit}"
        if isinstance(lookup, Top):
            value = "date_part('epoch', published)" if lookup.by == "published" else lookup.by
            return f"{self._select(where, f'-{value}')} ORDER BY {lookup.by} DESC, id DESC {limit}"
        start = f"{self._bind(lookup.start)}::int8"
        place = f"(shuffle - {start}) & {SHUFFLE_RANGE - 1}"
        halves = [
            f"({self._select(f'{where} AND shuffle {side} {start}', place)} "
            f"ORDER BY shuffle {limit})"
            for side in (">=", "<")
        ]
        return f"{' UNION ALL '.join(halves)} {limit}"

    def _select(self, where: str, place: str | None = None) -> str:
        columns = f"item.id, {place} AS place" if place else "item.id"
        conditions = f"{self._conditions} AND {where} AND {self._is_new}"
        return f"SELECT {columns} FROM {self._table} item WHERE {conditions}"

    def _filter(self, categories: Sequence[int]) -> str:
        if self._count(categories) == self._catalog_size:
            return "true"
        # Adding 0 stops the planner from trading the index that gives the order for a sort.
        return f"category_id + 0 = ANY({self._array(categories)})"

    def _count(self, categories: Sequence[int]) -> int:
        return sum(self._sizes[category] for category in categories)

    def _array(self, numbers: Sequence[int]) -> str:
        return f"{self._bind(sql.array(numbers))}::int8[]"

    def _bind(self, value: Any) -> str:
        name = f"value_{len(self.parameters)}"
        self.parameters[name] = value
        return f"%({name})s"
