"""Dates as feeds spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from catalog.formats.times import TimeReader

_OFFSET_COLON = re.compile(r"(?<= [+-]\d\d):(?=\d\d$)")


def feed_time(spelling: str) -> datetime | None:
    """None for a date that is missing, unreadable or a stand-in such as 1970-01-01."""
    spelling = _OFFSET_COLON.sub("", spelling.strip()[:100])
    for read in (datetime.fromisoformat, _mail_date, _other_spelling, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            time = read(spelling)
            time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
            return time if time.year > 1970 else None
    return None


def _mail_date(spelling: str) -> datetime:
    """The form that RSS asks for. Without a zone, it may have ignored a "CET" or a "PM"."""
    time = parsedate_to_datetime(spelling)
    if time.tzinfo is None:
        raise ValueError(spelling)
    return time


def _other_spelling(spelling: str) -> datetime:
    return TimeReader("date", list, None, UTC, api=True).read(spelling)
