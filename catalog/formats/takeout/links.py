"""What a row is. Its words are translated, so its link decides."""

import re
from enum import StrEnum

from catalog.formats.takeout.rows import Row

_YOUTUBE = r"https?://(?:[a-z]+\.)?youtube(?:kids)?\.com/"
_VIDEO = re.compile(
    rf"(?:{_YOUTUBE}(?:watch\?(?:[^#]*&)?v=|shorts/|live/)|https?://youtu\.be/)"
    r"([\w-]{11})(?![\w-])",
    re.ASCII,
)
_POST = re.compile(rf"{_YOUTUBE}(post/|channel/[^/]+/community)")
_SEARCH = re.compile(rf"{_YOUTUBE}(results|search)\?")


class Skip(StrEnum):
    AD = "ads and surveys"
    REMOVED = "removed videos"
    POST = "posts"
    SEARCH = "searches"
    OTHER = "visits to other pages"
    REPEAT = "repeats within the file"
    UNREADABLE = "rows with no readable time"


def video_id(link: str) -> str:
    found = _VIDEO.match(link)
    return found[1] if found else ""


def why_skipped(row: Row) -> Skip | None:
    """None for a watch."""
    if row.is_ad:
        return Skip.AD
    if video_id(row.link):
        return None
    if not row.link or row.link.endswith("watch?v="):
        return Skip.REMOVED if row.stamp else Skip.UNREADABLE
    if _POST.match(row.link):
        return Skip.POST
    return Skip.SEARCH if _SEARCH.match(row.link) else Skip.OTHER
