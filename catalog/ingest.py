"""The only way that items are written."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from accounts import sql
from catalog.batches import good_batches
from catalog.formats.records import OPTIONAL_COLUMNS, ItemRecord, RowError
from catalog.models import Item
from catalog.outcome import Outcome

BATCH = 2000
EMBEDDED_COLUMNS = {"title", "description", "tags"}
WRITTEN_COLUMNS = ["title", *OPTIONAL_COLUMNS, "removed", "needs_embedding", "embedding_error"]


def upsert_items(rows: Iterable[ItemRecord | RowError], outcome: Outcome) -> None:
    """Add or update items by id. Columns that a row lacks keep their stored values."""
    for batch in good_batches(rows, BATCH, outcome.errors):
        categories = _category_ids({record.category or "" for record in batch} | {""})
        with transaction.atomic():
            _upsert_batch(batch, categories, outcome)


def save_item(item: Item, changed: Collection[str]) -> None:
    """Store an editor's change, without undoing what workers wrote in the meantime."""
    stale = _mark_if_stale(item, changed)
    item.save(update_fields=[*changed, *stale] if item.pk else None)


def reserve_items(keys: Collection[str]) -> None:
    """Stand-ins for items that events have named, which a later upsert fills in."""
    category = _category_ids([""])[""]
    Item.objects.bulk_create(
        (
            Item(key=key, category_id=category, removed=True, needs_embedding=False)
            for key in sorted(keys)
        ),
        batch_size=BATCH,
        ignore_conflicts=True,
    )


def apply_schedules() -> None:
    """Start and expire the items whose time has come. A trigger does the work."""
    starting = Q(off_schedule=True, starts_at__lte=Now()) & ~Q(expires_at__lte=Now())
    expiring = Q(off_schedule=False, expires_at__lte=Now())
    Item.with_private.filter(starting | expiring).update(starts_at=F("starts_at"))


def set_hidden(items: QuerySet[Item], hidden: bool) -> int:
    return items.update(hidden=hidden)


def remove_items(items: QuerySet[Item]) -> int:
    """Never serve these again. The rows stay, because histories point to them."""
    return items.update(removed=True)


def _upsert_batch(batch: list[ItemRecord], categories: dict[str, int], outcome: Outcome) -> None:
    stored = Item.objects.filter(key__in=[record.id for record in batch]).order_by("id")
    items = {item.key: item for item in stored.select_for_update(no_key=True)}
    to_write: dict[str, Item] = {}
    for record in batch:
        item = items.setdefault(record.id, Item(key=record.id, category_id=categories[""]))
        is_new = item.removed or not item.title
        changes = {
            column: value
            for column, value in _values(record, categories).items()
            if getattr(item, column) != value
        }
        if not changes:
            outcome.unchanged += 1
            continue
        outcome.added += is_new
        outcome.updated += not is_new
        for column, value in changes.items():
            setattr(item, column, value)
        _mark_if_stale(item, changes)
        to_write[record.id] = item
    Item.objects.bulk_create(
        to_write.values(),
        update_conflicts=True,
        unique_fields=["key", "owner"],
        update_fields=WRITTEN_COLUMNS,
    )


def _values(record: ItemRecord, categories: dict[str, int]) -> dict[str, Any]:
    optional = {
        "description": record.description or "",
        "category_id": categories[record.category or ""],
        "tags": list(record.tags or ()),
        "url": record.url or "",
        "thumbnail": record.thumbnail or "",
        "published_at": record.published_at,
    }
    given = {name: v for name, v in optional.items() if name.removesuffix("_id") in record.given}
    return {"title": record.title, "removed": False, **given}


def _mark_if_stale(item: Item, changed: Collection[str]) -> list[str]:
    """Queue the item for the encoder if its text changed. Returns the columns that this set."""
    if EMBEDDED_COLUMNS.isdisjoint(changed):
        return []
    item.needs_embedding, item.embedding_error = True, ""
    return ["needs_embedding", "embedding_error"]


def _category_ids(names: Collection[str]) -> dict[str, int]:
    """Letter case does not make a new category."""
    given = {"names": sorted(names)}
    sql.rows(
        """INSERT INTO catalog_category (name) SELECT unnest(%(names)b::text[])
           ON CONFLICT DO NOTHING""",
        given,
    )
    found = sql.rows(
        """SELECT given, id FROM unnest(%(names)b::text[]) given
           JOIN catalog_category ON lower(name) = lower(given)""",
        given,
    )
    return dict(found)
