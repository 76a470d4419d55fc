"""Catalog items from files and API lists, and back to CSV."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path
from typing import TextIO

from catalog.formats.columns import Fields, Row, Schema, object_rows, validated
from catalog.formats.delimited import write_csv
from catalog.formats.records import OPTIONAL_COLUMNS, ItemRecord, RowError
from catalog.formats.tables import column_text, read_rows
from catalog.formats.tags import TagReader, join_tags
from catalog.formats.times import TimeReader
from catalog.formats.values import identifier, label, link, text

MAX_TITLE = 2000
MAX_DESCRIPTION = 200_000
MAX_CATEGORY = 200

ITEMS = Schema(
    noun="items",
    names={
        "id": "id itemid videoid movieid articleid productid guid uuid sku",
        "title": "title name headline itemtitle itemname videotitle productname",
        "description": "description summary abstract overview desc text content body",
        "category": "category categoryname genre topic section",
        "tags": "tags keywords tag labels genres topics categories",
        "url": "url link permalink href itemurl videourl",
        "thumbnail": "thumbnail thumbnailurl thumbnaillink image imageurl thumb",
        "published_at": "publishedat published publisheddate publishdate datepublished pubdate "
        "publicationdate publishtime releasedate date createdat",
    },
    required=("title",),
)


def parse_items(rows: Iterable[object]) -> Iterator[ItemRecord | RowError]:
    """Items from a decoded JSON list. Rows count from 0."""
    values = list(enumerate(rows))
    return _validate(partial(object_rows, values, ITEMS), None, UTC, api=True)


def read_items(
    path: str | Path, *, date_order: str | None = None, timezone: tzinfo = UTC
) -> Iterator[ItemRecord | RowError]:
    """Items from a file. Iterating raises FormatError if the file cannot be read."""
    return _validate(partial(read_rows, path, ITEMS), date_order, timezone, api=False)


def write_items(records: Iterable[ItemRecord], stream: TextIO) -> None:
    """Writes CSV to a stream opened with newline=""."""
    rows = (
        (
            record.id,
            record.title,
            record.description or "",
            record.category or "",
            join_tags(record.tags or ()),
            record.url or "",
            record.thumbnail or "",
            record.published_at.isoformat() if record.published_at else "",
        )
        for record in records
    )
    write_csv(("id", "title", *OPTIONAL_COLUMNS), rows, stream)


def _validate(
    rows: Callable[[], Iterator[Row]], date_order: str | None, timezone: tzinfo, *, api: bool
) -> Iterator[ItemRecord | RowError]:
    tags = TagReader(lambda: column_text(rows(), "tags"))
    times = TimeReader(
        "published_at", lambda: column_text(rows(), "published_at"), date_order, timezone, api=api
    )
    return validated(rows(), lambda _, fields: _item(fields, tags, times))


def _item(fields: Fields, tags: TagReader, times: TimeReader) -> ItemRecord:
    title = _prose(fields.get("title"), "title", MAX_TITLE)
    if not title:
        raise ValueError("title is missing")
    description = _prose(fields.get("description"), "description", MAX_DESCRIPTION)
    url = link(fields.get("url"), "url")
    return ItemRecord(
        id=identifier(fields.get("id"), "id") or _derived_id(url or f"{title}\n{description}"),
        title=title,
        description=description or None,
        category=label(fields.get("category"), "category", MAX_CATEGORY) or None,
        tags=tags.read(fields.get("tags")) or None,
        url=url or None,
        thumbnail=link(fields.get("thumbnail"), "thumbnail") or None,
        published_at=_published(fields.get("published_at"), times),
        given=frozenset(fields.keys() & OPTIONAL_COLUMNS),
    )


def _prose(value: object, column: str, limit: int) -> str:
    """Line ends are made alike, so that the same text from any system is the same item."""
    return text(value, column, limit).replace("\r\n", "\n").replace("\r", "\n")


def _derived_id(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:20]


def _published(value: object, times: TimeReader) -> datetime | None:
    spelling = text(value, "published_at", MAX_TITLE)
    if not spelling:
        return None
    return times.read(f"{spelling}-01-01" if re.fullmatch(r"[12]\d{3}", spelling) else value)
