"""The engine's lookups as one SQL statement."""

from collections.abc import Sequence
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
        # The exact search runs only if the index gave up early.
        return f"""WITH {self._indexed(distance, categories, limit)}
            (SELECT id FROM indexed ORDER BY distance + 0 LIMIT {limit}) UNION ALL
            ({exact} AND (SELECT count(*) FROM indexed) < {limit} LIMIT {limit})"""

    def _indexed(self, distance: str, categories: list[int], limit: int) -> str:
        """The allowed rows of an index scan, which PostgreSQL reads only as far as it is asked.

        The further a scan goes, the more out of order its rows come. So it keeps one more for
        each that it had to pass over, and more in a large catalog.
        """
        allowed = self._select(f"item.id = embedding.item_id AND {self._filter(categories)}")
        fewest = max(limit, self._catalog_size // 100_000 * 20)
        most = max(fewest, limit * MOST_OVERSCAN)
        # Asked for much over a sixteenth of the catalog, the planner would pass the index by.
        reach = max(2 * fewest, 2 ** (self._catalog_size // 32).bit_length())
        return f"""scan AS MATERIALIZED (
                SELECT *, count(*) FILTER (WHERE fits) OVER so_far AS kept,
                          count(*) FILTER (WHERE NOT fits) OVER so_far AS passed
                FROM (SELECT item_id AS id, {distance} AS distance,
                             EXISTS ({allowed} OFFSET 0) AS fits
                      FROM catalog_embedding embedding WHERE NOT private
                      ORDER BY 2 LIMIT {reach}) near
                WINDOW so_far AS (ROWS UNBOUNDED PRECEDING)),
            indexed AS MATERIALIZED (SELECT id, distance FROM scan WHERE fits LIMIT (
                SELECT kept FROM scan WHERE kept >= least({fewest} + passed, {most}) LIMIT 1))"""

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
