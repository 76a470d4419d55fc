"""The only way that items are written."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from accounts import sql
from catalog.batches import good_batches
from catalog.formats.records import EXTRA_COLUMNS, OPTIONAL_COLUMNS, ItemRecord, RowError
from catalog.models import Event, Item
from catalog.outcome import Outcome

BATCH = 2000
EMBEDDED_COLUMNS = {"title", "description", "tags"}
WRITTEN_COLUMNS = [
    "title",
    *OPTIONAL_COLUMNS,
    *EXTRA_COLUMNS,
    "source",
    "removed",
    "needs_embedding",
    "embedding_error",
]


def upsert_items(
    rows: Iterable[ItemRecord | RowError],
    outcome: Outcome,
    *,
    source_id: int | None = None,
    owner_id: int | None = None,
) -> None:
    """Add or update items by id. Columns that a row lacks keep their stored values.

    A source does not bring back an item that was removed. An owner's items are private.
    """
    for batch in good_batches(rows, BATCH, outcome.errors):
        categories = _category_ids({record.category or "" for record in batch} | {""})
        with transaction.atomic():
            _upsert_batch(batch, categories, outcome, source_id, owner_id)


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


def edit_items(items: QuerySet[Item], **changes: Any) -> int:
    """An editor's change to many items, of columns other than their text."""
    if "category" in changes:
        changes["category_is_automatic"] = False
    return items.update(**changes)


def remove_items(items: QuerySet[Item]) -> int:
    """Never serve these again. The rows stay, because histories point to them."""
    return items.update(removed=True)


def _upsert_batch(
    batch: list[ItemRecord],
    categories: dict[str, int],
    outcome: Outcome,
    source_id: int | None,
    owner_id: int | None,
) -> None:
    keys = [record.id for record in batch]
    stored = Item.with_private.filter(key__in=keys, owner=owner_id).order_by("id")
    items = {item.key: item for item in stored.select_for_update(no_key=True)}
    to_write: dict[str, Item] = {}
    for record in batch:
        item = items.setdefault(
            record.id, Item(key=record.id, owner_id=owner_id, category_id=categories[""])
        )
        is_new = item.removed or not item.title
        values = _values(record, categories) | {"source_id": item.source_id or source_id}
        changes = {name: value for name, value in values.items() if getattr(item, name) != value}
        if not changes or (source_id and item.removed and item.title):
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
    if to_write and not owner_id:
        _absorb_private_copies(list(to_write))


def _absorb_private_copies(keys: list[str]) -> None:
    """A video known from someone's history has joined the catalog, and they have seen it."""
    copies = Item.with_private.filter(key__in=keys).exclude(owner=None)
    if not copies.exists():
        return
    sql.rows(
        """INSERT INTO catalog_event (user_id, item_id, timestamp, type)
           SELECT user_id, public.id, timestamp, type FROM catalog_item copy
           JOIN catalog_item public ON public.key = copy.key AND public.owner_id IS NULL
           JOIN catalog_event ON item_id = copy.id
           WHERE copy.key = ANY(%(keys)b::text[]) AND copy.owner_id IS NOT NULL
           ON CONFLICT DO NOTHING""",
        {"keys": keys},
    )
    Event.objects.filter(item__in=copies).delete()
    copies.delete()


def _values(record: ItemRecord, categories: dict[str, int]) -> dict[str, Any]:
    optional = {
        "description": record.description or "",
        "category_id": categories[record.category or ""],
        "tags": list(record.tags or ()),
        "url": record.url or "",
        "thumbnail": record.thumbnail or "",
        "published_at": record.published_at,
        **{name: getattr(record, name) for name in EXTRA_COLUMNS},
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
