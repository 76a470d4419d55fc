"""The catalog and the log as CSV, a piece at a time. Private items are in neither."""

from collections.abc import Iterator
from functools import lru_cache

from catalog.formats.events import events_csv
from catalog.formats.items import items_csv
from catalog.formats.records import EventRecord, ItemRecord
from catalog.models import Event, Item
from catalog.uploads.logs import account_name

COPIED = ("title", "description", "url", "thumbnail", "published_at", "media_url", "media_type")


def export_items() -> Iterator[str]:
    items = Item.objects.filter(removed=False).select_related("category").order_by("pk")
    return items_csv(map(_record, items.iterator(500)))


def export_events() -> Iterator[str]:
    events = Event.objects.filter(item__owner=None).order_by("pk")
    columns = ("user", "user__date_joined", "user__external_id", "item__key", "timestamp", "type")
    name, types = lru_cache(10_000)(account_name), dict(Event.Type.choices)
    return events_csv(
        EventRecord(0, api_id or name(user, joined), key, time.timestamp(), str(types[kind]))
        for user, joined, api_id, key, time, kind in events.values_list(*columns).iterator(5000)
    )


def _record(item: Item) -> ItemRecord:
    """An automatic label is left out, or it would come back as an editor's choice."""
    return ItemRecord(
        id=item.key,
        category=None if item.category_is_automatic else item.category.name,
        tags=None if item.tags_are_automatic else tuple(item.tags),
        language="" if item.language_is_automatic else item.language,
        is_short=item.is_short,
        **{column: getattr(item, column) for column in COPIED},
    )
