"""Whose value a column takes: a file's, then an editor's, then a feed's, then an automatic one."""

from collections.abc import Collection

from catalog.formats.records import EXTRA_COLUMNS, OPTIONAL_COLUMNS, ItemRecord
from catalog.item_rows import Row

RECORD_COLUMNS = {"title", *OPTIONAL_COLUMNS, *EXTRA_COLUMNS}
EMBEDDED_COLUMNS = {"title", "description", "tags"}
MARKS = {
    "category": "category_is_automatic",
    "tags": "tags_are_automatic",
    "language": "language_is_automatic",
}
_TO_EMBED: Row = {"needs_embedding": True, "embedding_error": ""}


def changes_from(
    record: ItemRecord, row: Row, categories: dict[str, int], source_id: int | None
) -> Row:
    """What a record changes in a stored row. A source does not bring back a removed item."""
    if source_id and row["removed"] and row["title"]:
        return {}
    changes: Row = {}
    names = set()
    for name, value in _given(record).items():
        automatic = name in MARKS and row[MARKS[name]]
        emptied = name in MARKS and not value
        if (emptied and automatic) or (name in row["edited"] and (emptied or source_id)):
            continue
        column, value = ("category_id", categories[value]) if name == "category" else (name, value)
        if automatic or row[column] != value:
            changes[column] = value
            names.add(name)
            if emptied:
                changes |= _TO_EMBED  # which is when labels are worked out
    if names:
        edited = [name for name in row["edited"] if name not in names]
        changes |= as_chosen(names) | staleness(names) | {"edited": edited}
    if row["removed"]:
        changes["removed"] = False
    if source_id and not row["source_id"]:
        changes["source_id"] = source_id
    return changes


def as_chosen(names: Collection[str]) -> Row:
    """The marks to clear when someone has set these columns."""
    marks = {mark: False for name, mark in MARKS.items() if name in names}
    return marks | {"needs_category": False} if "category" in names else marks


def staleness(names: Collection[str]) -> Row:
    """Queues the item for the encoder if its text is among these columns."""
    return {} if EMBEDDED_COLUMNS.isdisjoint(names) else _TO_EMBED


def _given(record: ItemRecord) -> Row:
    optional = {
        "description": record.description or "",
        "category": record.category or "",
        "tags": list(record.tags or ()),
        "url": record.url or "",
        "thumbnail": record.thumbnail or "",
        "published_at": record.published_at,
        **{name: getattr(record, name) for name in EXTRA_COLUMNS},
        "language": record.language.replace("_", "-").partition("-")[0].lower(),
    }
    return {"title": record.title} | {n: v for n, v in optional.items() if n in record.given}
