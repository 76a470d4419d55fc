"""Items as plain rows, for imports, where the ORM would cost several times what PostgreSQL does."""

from collections.abc import Collection
from typing import Any

import orjson

from accounts import sql
from catalog.formats.records import EXTRA_COLUMNS
from catalog.models import Item

Row = dict[str, Any]

WRITTEN = [
    *("title", "description", "category_id", "tags", "url", "thumbnail", "published_at"),
    *EXTRA_COLUMNS,
    *("category_is_automatic", "tags_are_automatic", "language_is_automatic", "edited"),
    *("source_id", "removed", "needs_embedding", "needs_category", "embedding_error"),
]
_READ = ["key", "owner_id", *WRITTEN]
_DEFAULTS = {
    field.attname: field.get_default()
    for field in Item._meta.concrete_fields
    if not (field.primary_key or field.generated or field.has_db_default())
}
BLANK: Row = {column: _DEFAULTS[column] for column in _READ}


def read(keys: Collection[str], owner_id: int | None, *, lock: bool = False) -> dict[str, Row]:
    # OFFSET 0 keeps it a lookup for each key, though the plan was made while the table was small.
    found = sql.rows(
        f"""SELECT {", ".join(_READ)} FROM catalog_item WHERE id = ANY(ARRAY(
                SELECT id FROM unnest(%(keys)b::text[]) given, LATERAL (
                    SELECT id FROM catalog_item WHERE key = given
                    AND owner_id IS NOT DISTINCT FROM %(owner)s::int8 OFFSET 0) item))
            {"ORDER BY id FOR NO KEY UPDATE" if lock else ""}""",
        {"keys": list(keys), "owner": owner_id},
    )
    return {row[0]: dict(zip(_READ, row, strict=True)) for row in found}


def write(rows: Collection[Row], *, replace: bool) -> None:
    """Columns that the rows lack get their defaults.

    Ids rise in the order given, but rows go in by key, so that two writers of the same new items
    cannot deadlock.
    """
    columns = ", ".join(_DEFAULTS)
    updates = ", ".join(f"{column} = excluded.{column}" for column in WRITTEN)
    sql.rows(
        f"""INSERT INTO catalog_item (id, {columns}) SELECT * FROM (
                SELECT nextval('catalog_item_id_seq'), {columns} FROM json_populate_recordset(
                    json_populate_record(NULL::catalog_item, %(defaults)s::json), %(rows)s::json)
            ) given ORDER BY key COLLATE "C"
            ON CONFLICT (key, owner_id) DO {f"UPDATE SET {updates}" if replace else "NOTHING"}""",
        {"defaults": _json(_DEFAULTS), "rows": _json(list(rows))},
    )


def _json(value: object) -> str:
    return orjson.dumps(value, str, orjson.OPT_PASSTHROUGH_DATETIME).decode()
