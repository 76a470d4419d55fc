"""The only way that items are written."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import transaction
from django.db.models import F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Now

from accounts import sql
from catalog import item_rows
from catalog.batches import good_batches
from catalog.categories import ensure_categories
from catalog.changes import RECORD_COLUMNS, as_chosen, changes_from, staleness
from catalog.formats.records import ItemRecord, RowError
from catalog.item_rows import Row
from catalog.locks import lock_items
from catalog.models import Category, Event, Item
from catalog.outcome import Outcome

BATCH = 2000
NAMES = ArrayField(TextField())


def upsert_items(
    rows: Iterable[ItemRecord | RowError],
    outcome: Outcome,
    *,
    source_id: int | None = None,
    owner_id: int | None = None,
    at_once: int | None = None,
) -> None:
    """Add or update items by id. Columns that a row lacks keep their stored values.

    A source does not bring back an item that was removed. An owner's items are private.

    A batch ends by locking the catalog's version, after which no item may be waited for. So a
    caller in a transaction gives all its rows `at_once`, unless nobody else can be writing them.
    """
    for batch in good_batches(rows, at_once or BATCH, outcome.errors):
        categories = ensure_categories({record.category or "" for record in batch} | {""})
        stored = item_rows.read({record.id for record in batch}, owner_id)
        stale = {
            record.id
            for record in batch
            if record.id not in stored
            or changes_from(record, stored[record.id], categories, source_id)
        }
        if stale:
            changed = [record for record in batch if record.id in stale]
            _upsert(changed, categories, outcome, source_id, owner_id)
        outcome.unchanged += sum(record.id not in stale for record in batch)


@transaction.atomic
def save_item(item: Item, changed: Collection[str]) -> None:
    """Store an editor's change, without undoing what workers wrote in the meantime."""
    item.description = item.description.replace("\r\n", "\n")  # as a browser sends it
    if not item.pk:
        if not hasattr(item, "category"):
            item.category = Category.objects.get(pk=ensure_categories([""])[""])
        chosen = RECORD_COLUMNS if item.category.name else RECORD_COLUMNS - {"category"}
        item.edited = sorted(name for name in chosen.intersection(changed) if getattr(item, name))
        copies = _lock_private_copies([item.key])
        item.save()
        _absorb(copies)
        return
    stored = Item.with_private.select_for_update(no_key=True).get(pk=item.pk)
    # A form also trims the text, and a feed's may have line ends of either kind.
    same = item.description.strip() == stored.description.replace("\r\n", "\n").strip()
    names = set(changed) - {"description"} if same else set(changed)
    marks = as_chosen(names) | staleness(names)
    marks["edited"] = sorted({*stored.edited, *names & RECORD_COLUMNS})
    for column, value in marks.items():
        setattr(item, column, value)
    if names:
        item.save(update_fields=[*names, *marks])


def reserve_items(keys: Collection[str]) -> None:
    """Stand-ins for items that events have named, which a later upsert fills in."""
    stand_in = {
        "category_id": ensure_categories([""])[""],
        "removed": True,
        "needs_embedding": False,
    }
    item_rows.write([{"key": key, **stand_in} for key in sorted(keys)], replace=False)


def apply_schedules() -> None:
    """Start and expire the items whose time has come. A trigger does the work."""
    starting = Q(off_schedule=True, starts_at__lte=Now()) & ~Q(expires_at__lte=Now())
    expiring = Q(off_schedule=False, expires_at__lte=Now())
    Item.with_private.filter(starting | expiring).update(starts_at=F("starts_at"))


def edit_items(items: QuerySet[Item], **changes: Any) -> int:
    """An editor's change to many items, of columns other than their text."""
    names = {name.removesuffix("_id") for name in changes}
    edited: Any = F("edited")
    for name in names & RECORD_COLUMNS:
        others = Func(edited, Value(name), function="array_remove", output_field=NAMES)
        edited = Func(others, Value(name), function="array_append", output_field=NAMES)
    return items.update(**as_chosen(names) | staleness(names) | changes, edited=edited)


def remove_items(items: QuerySet[Item]) -> int:
    """Never serve these again. The rows stay, because histories point to them."""
    return items.update(removed=True)


@transaction.atomic
def _upsert(
    records: list[ItemRecord],
    categories: dict[str, int],
    outcome: Outcome,
    source_id: int | None,
    owner_id: int | None,
) -> None:
    keys = {record.id for record in records}
    copies = [] if owner_id else _lock_private_copies(keys)
    rows = item_rows.read(keys, owner_id, lock=True)
    blank = item_rows.BLANK | {"owner_id": owner_id, "category_id": categories[""]}
    to_write: dict[str, Row] = {}
    for record in records:
        row = rows.get(record.id) or blank | {"key": record.id}
        changes = changes_from(record, row, categories, source_id)
        if not changes:
            outcome.unchanged += 1
            continue
        is_new = row["removed"] or not row["title"]
        outcome.added += is_new
        outcome.updated += not is_new
        rows[record.id] = to_write[record.id] = row | changes
    if to_write:
        item_rows.write(to_write.values(), replace=True)
        _absorb(copies)


def _lock_private_copies(keys: Collection[str]) -> list[int]:
    """The ids of the private items that have these keys. Call it before anything is written."""
    found = sql.rows(
        "SELECT id FROM catalog_item WHERE key = ANY(%(keys)b::text[]) AND owner_id IS NOT NULL",
        {"keys": list(keys)},
    )
    if found:
        lock_items(Item.with_private.filter(key__in=keys))  # the public ones too, in one order
    return [pk for (pk,) in found]


def _absorb(copies: list[int]) -> None:
    """A video known from someone's history has joined the catalog, and they have seen it."""
    if not copies:
        return
    sql.rows(
        """INSERT INTO catalog_event (user_id, item_id, timestamp, type)
           SELECT user_id, public.id, timestamp, type FROM catalog_item copy
           JOIN catalog_item public ON public.key = copy.key AND public.owner_id IS NULL
           JOIN catalog_event ON item_id = copy.id
           WHERE copy.id = ANY(%(copies)s::int8[])
           ON CONFLICT DO NOTHING""",
        {"copies": sql.array(copies)},
    )
    Event.objects.filter(item__in=copies).delete()
    Item.with_private.filter(pk__in=copies).delete()
