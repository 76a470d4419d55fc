"""Catalog items from files and API lists, and back to CSV."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path

from catalog.formats.columns import Fields, Row, Schema, object_rows, validated
from catalog.formats.delimited import csv_text
from catalog.formats.records import EXTRA_COLUMNS, OPTIONAL_COLUMNS, ItemRecord, RowError
from catalog.formats.tables import column_text, read_rows
from catalog.formats.tags import TagReader, join_tags
from catalog.formats.times import TimeReader
from catalog.formats.values import (
    exact_identifier,
    identifier,
    label,
    link,
    text,
    written_identifier,
)

MAX_TITLE = 2000
MAX_DESCRIPTION = 200_000
MAX_CATEGORY = 200
MAX_MEDIA_TYPE = 100

_LANGUAGE_CODE = re.compile(r"([a-z]{2})([_-][a-z0-9]+)*")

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
        "media_url": "mediaurl",
        "media_type": "mediatype",
        "is_short": "isshort",
        "language": "language lang",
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


def items_csv(records: Iterable[ItemRecord]) -> Iterator[str]:
    rows = (
        (
            written_identifier(record.id),
            record.title,
            record.description or "",
            record.category or "",
            join_tags(record.tags or ()),
            record.url or "",
            record.thumbnail or "",
            record.published_at.isoformat() if record.published_at else "",
            record.media_url,
            record.media_type,
            "yes" if record.is_short else "",
            record.language,
        )
        for record in records
    )
    return csv_text(("id", "title", *OPTIONAL_COLUMNS, *EXTRA_COLUMNS), rows)


def _validate(
    rows: Callable[[], Iterator[Row]], date_order: str | None, timezone: tzinfo, *, api: bool
) -> Iterator[ItemRecord | RowError]:
    tags = TagReader(lambda: column_text(rows(), "tags"))
    times = TimeReader(
        "published_at", lambda: column_text(rows(), "published_at"), date_order, timezone, api=api
    )
    read_id = exact_identifier if api else identifier
    return validated(rows(), lambda _, fields: _item(fields, read_id, tags, times))


def _item(
    fields: Fields, read_id: Callable[[object, str], str], tags: TagReader, times: TimeReader
) -> ItemRecord:
    title = _prose(fields.get("title"), "title", MAX_TITLE)
    if not title:
        raise ValueError("title is missing")
    description = _prose(fields.get("description"), "description", MAX_DESCRIPTION)
    url = link(fields.get("url"), "url")
    # A language that is spelled out is left to be detected.
    language = _LANGUAGE_CODE.fullmatch(_word(fields.get("language")))
    given = fields.keys() & {*OPTIONAL_COLUMNS, *EXTRA_COLUMNS}
    return ItemRecord(
        id=read_id(fields.get("id"), "id") or _derived_id(url or f"{title}\n{description}"),
        title=title,
        description=description or None,
        category=label(fields.get("category"), "category", MAX_CATEGORY) or None,
        tags=tags.read(fields.get("tags")) or None,
        url=url or None,
        thumbnail=link(fields.get("thumbnail"), "thumbnail") or None,
        published_at=_published(fields.get("published_at"), times),
        given=frozenset(given),
        media_url=link(fields.get("media_url"), "media_url"),
        media_type=text(fields.get("media_type"), "media_type", MAX_MEDIA_TYPE),
        is_short=_word(fields.get("is_short")) in ("yes", "true", "1"),
        language=language[1] if language else "",
    )


def _prose(value: object, column: str, limit: int) -> str:
    """Line ends are made alike, so that the same text from any system is the same item."""
    return text(value, column, limit).replace("\r\n", "\n").replace("\r", "\n")


def _word(value: object) -> str:
    return str(value).strip().lower() if isinstance(value, str | int) else ""


def _derived_id(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:20]


def _published(value: object, times: TimeReader) -> datetime | None:
    spelling = text(value, "published_at", MAX_TITLE)
    if not spelling:
        return None
    return times.read(f"{spelling}-01-01" if re.fullmatch(r"[12]\d{3}", spelling) else value)
