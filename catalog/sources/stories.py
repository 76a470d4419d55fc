"""Which item each of a feed's entries stands for."""

from collections import defaultdict
from dataclasses import dataclass
from zlib import crc32

from django.db.models import Q

from accounts import sql
from catalog.formats.feeds.entries import Entry
from catalog.models import Item
from catalog.models.sources import SeenEntry, Source
from catalog.sources.marks import KINDS, Marks, item_key, mark_entries

COLUMNS = ("description", "tags", "url", "thumbnail", "media_url", "media_type", "is_short")
# One look-up a mark, whatever the planner believes of tables that have just grown.
SEEN_WITH_MARKS = """
    SELECT seen.*, mark, (SELECT key FROM catalog_item WHERE id = item_id)
    FROM unnest(%s::int8[]) mark,
         LATERAL (SELECT * FROM catalog_seenentry WHERE marks @> ARRAY[mark] OFFSET 0) seen
    ORDER BY seen.id DESC"""


@dataclass
class Story:
    entry: Entry
    marks: Marks
    digests: dict[str, int]
    key: str  # of its item
    seen: SeenEntry | None = None  # in an earlier poll of this source


def recognise(source: Source, entries: list[Entry]) -> list[Story]:
    stories = [
        Story(entry, marks, _digests(entry), item_key(entry, source.url))
        for entry, marks in mark_entries(entries, source.pk)
    ]
    _find_items(source, stories)
    return stories


def _find_items(source: Source, stories: list[Story]) -> None:
    """Point each story to the item that already tells it, if there is one."""
    own: dict[int, list[SeenEntry]] = defaultdict(list)
    elsewhere: dict[int, str] = {}
    marks = sql.array(mark for story in stories for mark in story.marks.values())
    for seen in SeenEntry.objects.raw(SEEN_WITH_MARKS, [marks]):
        if seen.source_id == source.pk:
            own[seen.mark].append(seen)
        else:
            elsewhere[seen.mark] = seen.key
    _match_own(stories, own)
    strangers = [story for story in stories if not story.seen and not story.entry.video_id]
    by_link = _keys_by_link([s.entry.url for s in strangers if "link" in s.marks])
    for story in strangers:
        keys = (elsewhere.get(mark) for mark in story.marks.values())
        story.key = next(filter(None, keys), by_link.get(story.entry.url, story.key))


def _match_own(stories: list[Story], own: dict[int, list[SeenEntry]]) -> None:
    taken: set[int] = set()
    for kind in KINDS:
        for story in (story for story in stories if kind in story.marks):
            for seen in own.get(story.marks[kind], ()):
                if not (story.seen or seen.pk in taken or _is_next_issue(story, seen)):
                    story.seen, story.key = seen, seen.key
                    taken.add(seen.pk)


def _is_next_issue(story: Story, seen: SeenEntry) -> bool:
    """As in a daily forecast: the link is the same, but guid, title and date are all new."""
    return all(story.digests[n] != seen.digests[n] for n in ("guid", "title", "published_at"))


def _keys_by_link(links: list[str]) -> dict[str, str]:
    """Imported items, and those whose source was deleted."""
    loose = Item.objects.filter(~Q(url=""), url__in=links, source=None)
    return dict(loose.values_list("url", "key"))


def _digests(entry: Entry) -> dict[str, int]:
    names = ("guid", "title", "published_at", *COLUMNS)
    return {name: crc32(str(getattr(entry, name)).encode()) for name in names}
