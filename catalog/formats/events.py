"""Watch events from files and API lists, and back to CSV."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path

from catalog.formats.columns import Fields, Row, Schema, object_rows, validated
from catalog.formats.delimited import csv_text
from catalog.formats.records import EventRecord, RowError
from catalog.formats.tables import column_text, read_rows
from catalog.formats.times import TimeReader
from catalog.formats.values import exact_identifier, identifier, shown, text, written_identifier

EVENT_TYPES = ("watch", "like", "dislike")
MAX_AHEAD = 86_400  # seconds; room for a wrong clock or zone

EVENTS = Schema(
    noun="events",
    names={
        "user": "user userid username uid reader readerid visitorid customerid",
        "item": "item itemid videoid movieid articleid productid contentid trackid video",
        "timestamp": "timestamp datetime eventtime watchedat viewedat createdat ts date time",
        "clock": "time timeofday",  # beside a column of dates
        "type": "type eventtype event action",
    },
    required=("user", "item", "timestamp"),
)

API_EVENTS = replace(EVENTS, names={**EVENTS.names, "id": "id eventid", "page": "page pageid"})

_TYPES = {name: name for name in EVENT_TYPES} | {"liked": "like", "disliked": "dislike"}
_TYPES |= dict.fromkeys(("", "watched", "view", "viewed", "click", "play", "read"), "watch")
_CLOCK = re.compile(r"\d\d?:\d\d")
_FULL_TIME = re.compile(r":|\d{9}")


def parse_events(
    rows: Iterable[object], now: float, default_user: str | None = None
) -> Iterator[EventRecord | RowError]:
    """Events from a decoded JSON list. Rows count from 0.

    Rows with no timestamp get consecutive microseconds that end at `now`, to keep their order.
    """
    named = list(object_rows(enumerate(rows), API_EVENTS))
    microsecond = round(now * 1e6)
    for row in reversed(named):
        if isinstance(row, RowError):
            continue
        fields = row[1]
        if fields.get("user") in (None, ""):
            fields["user"] = default_user
        if _is_blank(fields.get("timestamp")):
            fields["timestamp"] = datetime.fromtimestamp(microsecond / 1e6, UTC)
            fields["untimed"] = True
            microsecond -= 1
    return _validate(partial(iter, named), now, None, UTC, api=True)


def read_events(
    path: str | Path, *, now: float, date_order: str | None = None, timezone: tzinfo = UTC
) -> Iterator[EventRecord | RowError]:
    """Events from a file. Iterating raises FormatError if the file cannot be read."""
    return _validate(partial(read_rows, path, EVENTS), now, date_order, timezone, api=False)


def events_csv(records: Iterable[EventRecord]) -> Iterator[str]:
    rows = (
        (
            written_identifier(event.user),
            written_identifier(event.item),
            datetime.fromtimestamp(event.time, UTC).isoformat(),
            event.type,
        )
        for event in records
    )
    return csv_text(("user", "item", "timestamp", "type"), rows)


def _validate(
    rows: Callable[[], Iterator[Row]],
    now: float,
    date_order: str | None,
    timezone: tzinfo,
    *,
    api: bool,
) -> Iterator[EventRecord | RowError]:
    times = TimeReader(
        "timestamp", lambda: column_text(rows(), "timestamp"), date_order, timezone, api=api
    )
    read_id = exact_identifier if api else identifier
    return validated(rows(), lambda number, fields: _event(number, fields, read_id, times, now))


def _event(
    number: int,
    fields: Fields,
    read_id: Callable[[object, str], str],
    times: TimeReader,
    now: float,
) -> EventRecord:
    user = read_id(fields.get("user"), "user")
    item = read_id(fields.get("item"), "item")
    stamp = fields.get("timestamp")
    if not user or not item or _is_blank(stamp):
        raise ValueError(
            f"{'timestamp' if user and item else 'item' if user else 'user'} is missing"
        )
    if "clock" in fields:
        stamp = _with_clock(stamp, fields["clock"])
    seconds = times.read(stamp).timestamp()
    if seconds > now + MAX_AHEAD:
        raise ValueError(f"timestamp {shown(stamp)} is more than a day in the future")
    kind = _type(fields["type"]) if "type" in fields else "watch"
    event = EventRecord(number, user, item, seconds, kind)
    if fields.keys().isdisjoint(("id", "page", "untimed")):
        return event
    return event._replace(
        id=read_id(fields.get("id"), "id") or None,
        page=text(fields.get("page"), "page", 40) or None,
        timed="untimed" not in fields,
    )


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _with_clock(day: object, clock: object) -> object:
    """Joins a date to the time of day in the next column. Any fuller time stands alone."""
    spelling = text(day, "timestamp", 255)
    clock = text(clock, "time", 255)
    if not clock or _FULL_TIME.search(spelling):
        return day
    return f"{spelling} {clock}" if _CLOCK.match(clock) else clock


def _type(value: object) -> str:
    kind = _TYPES.get(text(value, "type", 255).lower())
    if kind is None:
        raise ValueError(f"type {shown(value)} must be watch, like or dislike")
    return kind
