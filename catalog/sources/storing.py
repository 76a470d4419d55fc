"""From a feed's entries to items.

A source writes only the items that it brought, and of those only the columns that its feed has
changed. So a poll undoes no editor's work, and a story that the catalog has is not added again.
"""

from typing import Any

from django.utils import timezone

from catalog.formats.feeds.entries import Entry
from catalog.formats.records import ItemRecord
from catalog.ingest import upsert_items
from catalog.models import Item
from catalog.models.sources import SeenEntry, Source
from catalog.outcome import Outcome
from catalog.sources.marks import item_key
from catalog.sources.stories import COLUMNS, Story, recognise

LOCK = "feed entries"


def store_entries(source: Source, entries: list[Entry]) -> Outcome:
    """Callers hold LOCK, since two feeds may bring one story at once, and a transaction."""
    stories = recognise(source, entries)
    by_key = {story.key: story for story in sorted(stories, key=lambda s: s.seen is not None)}
    changed = {key: story for key, story in by_key.items() if _has_changed(story)}
    items = Item.objects.filter(key__in=changed).only(
        "key", "title", "source_id", "url", "thumbnail"
    )
    stored = {item.key: item for item in items}
    records = (_record(source, story, stored.get(key)) for key, story in changed.items())
    outcome = Outcome()
    # Oldest first, so that ids rise with time where dates are missing.
    rows = list(filter(None, records))[::-1]
    upsert_items(rows, outcome, source_id=source.pk, at_once=len(rows))
    outcome.unchanged = len(stories) - outcome.added - outcome.updated
    _remember(source, changed)
    return outcome


def _has_changed(story: Story) -> bool:
    seen = story.seen
    return not seen or (seen.digests, seen.marks) != (story.digests, list(story.marks.values()))


def _record(source: Source, story: Story, item: Item | None) -> ItemRecord | None:
    entry = story.entry
    values: dict[str, Any] = {name: getattr(entry, name) for name in COLUMNS}
    if item is None or not item.title:
        now = timezone.now()
        values["published_at"] = min(entry.published_at or now, now)
        values["category"] = source.category.name if source.category else None
        given = frozenset(name for name, value in values.items() if value)
        return ItemRecord(story.key, entry.title, given=given, **values)
    if item.source_id == source.pk and story.seen:
        new = {name for name, digest in story.digests.items() if story.seen.digests[name] != digest}
        title = entry.title if "title" in new else item.title
        given = frozenset(name for name in new.intersection(COLUMNS) if values[name])
        return ItemRecord(story.key, title, given=given, **values)
    if item.source_id is None and _came_from(source, entry, item):
        return ItemRecord(story.key, item.title)  # its source was deleted, and is back
    return None


def _came_from(source: Source, entry: Entry, item: Item) -> bool:
    if entry.video_id:  # a file may use the same id, but has links of its own
        return (item.url, item.thumbnail) == (entry.url, entry.thumbnail)
    return item.key == item_key(entry, source.url)


def _remember(source: Source, stories: dict[str, Story]) -> None:
    pks = Item.objects.filter(key__in=stories).values_list("key", "pk")
    SeenEntry.objects.bulk_create(
        (
            SeenEntry(
                source=source,
                item_id=pk,
                marks=list(stories[key].marks.values()),
                digests=stories[key].digests,
            )
            for key, pk in pks
        ),
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["source", "item"],
        update_fields=["marks", "digests"],
    )
