"""What every kind of feed is read into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from mimetypes import guess_type
from urllib.parse import urlsplit

from catalog.formats.feeds.markup import storable
from catalog.formats.items import MAX_TITLE
from catalog.formats.records import FormatError

MAX_ENTRIES = 10_000
MAX_READ = 100_000  # characters of one text; split into words, it takes 20 times the memory
MAX_DESCRIPTION = 5000
MAX_TAGS = 30
MAX_TAG = 100
MADE_UP_TITLE = 100  # characters of an untitled post that stand for it
NO_TAGS = {"", "uncategorized", "uncategorised"}

_MEDIA_TYPE = re.compile(r"(?:audio|video)/[\w.+-]{1,80}")


@dataclass(slots=True)
class Entry:
    """Plain text and absolute http(s) links, tidied and cut to length."""

    guid: str
    title: str
    description: str
    url: str
    thumbnail: str
    tags: tuple[str, ...]
    published_at: datetime | None
    media_url: str = ""
    media_type: str = ""
    video_id: str = ""  # on YouTube
    is_short: bool = False

    def __post_init__(self) -> None:
        lines = filter(None, map(_spaced, self.description[:MAX_READ].splitlines()))
        self.description = storable("\n".join(lines)[:MAX_DESCRIPTION]).strip()
        self.title = one_line(self.title) or _opening(self.description) or self.url[:MAX_TITLE]
        self.guid = one_line(self.guid)
        parts = "|".join(self.tags)[:MAX_READ].split("|")
        tags = (one_line(part)[:MAX_TAG].strip() for part in parts)
        once = {tag.casefold(): tag for tag in tags if tag.casefold() not in NO_TAGS}
        self.tags = tuple(once.values())[:MAX_TAGS]


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    site_url: str
    entries: list[Entry]


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise FormatError(f"The feed has {entries:,} entries; the limit is {MAX_ENTRIES:,}.")


def one_line(text: str) -> str:
    return _spaced(storable(text[:MAX_READ]))[:MAX_TITLE].strip()


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _opening(text: str) -> str:
    line = text.partition("\n")[0]
    return line if len(line) <= MADE_UP_TITLE else line[:MADE_UP_TITLE].rsplit(" ", 1)[0] + "…"


def playable(enclosures: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """The first address and type that is audio or video."""
    for address, stated in enclosures:
        kind = stated.partition(";")[0].strip().lower()
        if kind in ("", "application/octet-stream"):
            kind = guess_type("file" + urlsplit(address).path[-10:])[0] or ""
        if address and _MEDIA_TYPE.fullmatch(kind):
            return address, kind
    return "", ""
