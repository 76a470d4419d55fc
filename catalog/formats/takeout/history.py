"""A history file as watches."""

import re
import sys
from collections import Counter, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import IO, NamedTuple

from catalog.formats.events import MAX_AHEAD
from catalog.formats.records import FormatError
from catalog.formats.takeout.archive import open_history
from catalog.formats.takeout.links import Skip, video_id, why_skipped
from catalog.formats.takeout.rows import BrokenOff, Row, is_json, read_rows
from catalog.formats.takeout.verbs import title_reader
from catalog.formats.values import shown

MAX_ROWS = 1_000_000
MAX_TEXT = 300  # characters; YouTube allows a title 100
MAX_STAMP = 100
YOUTUBE_BEGAN = datetime(2005, 1, 1, tzinfo=UTC).timestamp()

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Watch(NamedTuple):
    video_id: str
    watched_at: datetime  # in whole seconds, on which the HTML and the JSON agree
    title: str | None  # None for a private video
    channel: str
    is_short: bool


class _WatchRow(NamedTuple):
    video: str
    title: str
    channel: str
    stamp: str
    is_short: bool


@dataclass
class History:
    watches: list[Watch] = field(default_factory=list)  # in the file's order
    skipped: Counter[Skip] = field(default_factory=Counter)
    damage: str = ""  # set if the file breaks off


def read_history(file: IO[bytes], *, now: float, zone: tzinfo | None = None) -> History:
    """Reads and closes a zip, HTML or JSON file. Only the watches are held in memory.

    Raises FormatError, or ZoneNeeded if it takes the reader's zone to place the times.
    """
    history = History()
    with open_history(file) as stream:
        exact = is_json(stream)
        rows = _watch_rows(stream, history)
    first_stamp = rows[0].stamp
    if exact:
        times = [_iso_time(row.stamp) for row in rows]
        title_in = title_reader([row.title for row in rows], (row.video for row in rows))
    else:
        from catalog.formats.takeout.stamps import read_stamps  # loads locale data

        times, title_in = read_stamps([row.stamp for row in rows], zone), str
    second, seen = None, set[str]()
    for moment in times:
        row = rows.popleft()  # frees each row as its watch is made
        if moment != second:  # rows are in order of time
            second, seen = moment, set()
        if not moment or not YOUTUBE_BEGAN < moment.timestamp() < now + MAX_AHEAD:
            history.skipped[Skip.UNREADABLE] += 1
        elif row.video in seen:
            history.skipped[Skip.REPEAT] += 1
        else:
            seen.add(row.video)
            title = None if f"/watch?v={row.video}" in row.title else title_in(row.title) or None
            history.watches.append(Watch(row.video, moment, title, row.channel, row.is_short))
    if not history.watches:
        raise FormatError(
            f"None of the file's times can be read; the first is {shown(first_stamp)}."
            + ("" if exact else " Export the history as JSON.")
        )
    return history


def _watch_rows(stream: IO[bytes], history: History) -> deque[_WatchRow]:
    rows, count = deque[_WatchRow](), 0
    try:
        for count, row in enumerate(read_rows(stream), 1):
            if count > MAX_ROWS:
                raise FormatError(f"The history has more than {MAX_ROWS:,} rows.")
            if reason := why_skipped(row):
                history.skipped[reason] += 1
            else:
                rows.append(_trimmed(row))
    except BrokenOff:
        history.damage = f"The file is damaged or cut short after row {count:,}."
    if not rows:
        found = ", ".join(f"{reason}: {n:,}" for reason, n in history.skipped.most_common())
        raise FormatError(
            f"The file has no YouTube watches{f' ({found})' if found else ''}. "
            + (history.damage or "Use the zip from Google Takeout, or the watch history in it.")
        )
    return rows


def _trimmed(row: Row) -> _WatchRow:
    title, channel = (
        " ".join(_UNSTORABLE.sub("", text[:MAX_TEXT]).split()) for text in (row.title, row.channel)
    )
    channel = sys.intern(channel)  # there are few, and each is then held once
    return _WatchRow(
        video_id(row.link), title, channel, row.stamp[:MAX_STAMP], "/shorts/" in row.link
    )


def _iso_time(stamp: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(stamp)
        return moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
