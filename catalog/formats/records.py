"""What every reader gives back, whatever the format."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

OPTIONAL_COLUMNS = ("description", "category", "tags", "url", "thumbnail", "published_at")
EXTRA_COLUMNS = ("media_url", "media_type", "is_short", "language")
YOUTUBE_PREFIX = "youtube:"  # and a video's id make its item's id


@dataclass(frozen=True, slots=True)
class ItemRecord:
    """A valid item. An optional column is None when it is empty or absent.

    `given` tells the two apart: it names the optional columns that the input had, so that an
    update clears an empty one and leaves an absent one alone.
    """

    id: str
    title: str
    description: str | None = None
    category: str | None = None
    tags: tuple[str, ...] | None = None
    url: str | None = None
    thumbnail: str | None = None
    published_at: datetime | None = None
    given: frozenset[str] = frozenset()
    # What feeds and histories know besides. These too are stored only if `given` names them.
    media_url: str = ""
    media_type: str = ""
    is_short: bool = False
    language: str = ""


class EventRecord(NamedTuple):
    row: int
    user: str
    item: str
    time: float  # Unix seconds
    type: str  # "watch", "like" or "dislike"
    id: str | None = None  # the caller's own, by which a repeat is known
    page: str | None = None  # the cursor of the page that showed the item
    timed: bool = True  # False if `time` is only when it arrived


@dataclass(frozen=True, slots=True)
class RowError:
    """A skipped row. `row` is a file's line, a sheet's row or a place in a JSON list."""

    row: int
    message: str


class FormatError(ValueError):
    """The file cannot be read, or cannot be read any further."""


class ZoneNeeded(FormatError):
    """The file's times cannot be placed without the reader's own time zone."""
