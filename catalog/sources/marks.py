"""How an entry is known again, although guids go missing, change and repeat.

A mark is a hash of something that tells one story from all others. Links and worldwide ids give
the same mark in every feed. The others hold within one source alone.
"""

import re
from collections import Counter
from hashlib import blake2b

from catalog.formats.feeds.addresses import story_address
from catalog.formats.feeds.entries import Entry
from catalog.formats.records import YOUTUBE_PREFIX

Marks = dict[str, int]  # by kind

KINDS = ("video", "link", "guid", "media", "title", "text", "whole")  # the surest first
_WORLDWIDE_ID = re.compile(
    r"https?://.+/.|tag:.+,|urn:|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$", re.I
)


def mark_entries(entries: list[Entry], source_id: int) -> list[tuple[Entry, Marks]]:
    """Entries without repeats. A mark that two of them share tells nothing, and is dropped."""
    distinct: dict[object, Entry] = {}
    for entry in entries:
        distinct.setdefault(_sameness(entry), entry)
    marked = [(entry, _marks(entry, source_id)) for entry in distinct.values()]
    counts = Counter(mark for _, marks in marked for mark in marks.values())
    return [
        (
            entry,
            {kind: mark for kind, mark in marks.items() if counts[mark] == 1}
            or {"whole": _hash(source_id, _sameness(entry))},
        )
        for entry, marks in marked
    ]


def item_key(entry: Entry, feed_url: str) -> str:
    """The feed's address is part of it, so that no feed can choose another item's id."""
    if entry.video_id:
        return YOUTUBE_PREFIX + entry.video_id
    return f"feed:{_hash(feed_url, _sameness(entry)) % 2**64:016x}"


def _sameness(entry: Entry) -> object:
    if entry.video_id:
        return entry.video_id
    link = story_address(entry.url)
    if entry.guid and link:
        return entry.guid, link, entry.media_url
    return entry.guid, link, entry.media_url, entry.title, str(entry.published_at)


def _marks(entry: Entry, source_id: int) -> Marks:
    if entry.video_id:
        return {"video": _hash("video", entry.video_id), "link": _hash(story_address(entry.url))}
    marks = {}
    if link := story_address(entry.url):
        marks["link"] = _hash(link)
    if entry.guid:
        scope = None if _WORLDWIDE_ID.match(entry.guid) else source_id
        marks["guid"] = _hash("guid", scope, entry.guid)
    if entry.media_url:
        marks["media"] = _hash("media", entry.media_url)
    is_nameless = not marks
    if entry.published_at or is_nameless:
        marks["title"] = _hash("title", source_id, entry.title, str(entry.published_at))
    if entry.description and is_nameless:
        marks["text"] = _hash("text", source_id, entry.description, str(entry.published_at))
    return marks


def _hash(*parts: object) -> int:
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest(), signed=True)
