"""From the caller's own ids and names to rows."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework.exceptions import NotFound

from catalog.categories import find_categories
from catalog.formats.values import shown
from catalog.models import Event, Item, Source
from recommender.api.calls import Call
from recommender.api.errors import NotEmbedded

ON_SHOW = Q(owner=None, hidden=False, removed=False, off_schedule=False)


def catalog_for(call: Call) -> QuerySet[Item]:
    """A server key also sees what editors hold back."""
    return Item.objects.filter(ON_SHOW if call.caller.owner_id else Q(removed=False))


def known_to(call: Call, user_id: int | None) -> QuerySet[Item]:
    """The caller's catalog, and whatever else is in the user's own history."""
    seen = Exists(Event.objects.filter(user=user_id or 0, item=OuterRef("pk")))
    listed = ON_SHOW if call.caller.owner_id else Q(owner=None, removed=False)
    return Item.with_private.filter(listed | Q(seen))


def find_item(items: QuerySet[Item], key: str) -> Item:
    item = None if "\0" in key else items.filter(key=key).order_by("-owner").first()
    if item is None:
        raise NotFound(f"No item has the id {shown(key)}.")
    return item


def require_embedded(items: Iterable[Item]) -> None:
    if waiting := next((item for item in items if not item.embedded), None):
        raise NotEmbedded(f"{shown(waiting.key)} is not embedded yet. Try again shortly.")


def category_ids(names: list[str]) -> list[int]:
    found = find_categories(names)
    if unknown := [name for name in names if name not in found]:
        raise NotFound(f"No category is named {shown(unknown[0])}.")
    return sorted(set(found.values()))


def source_ids(ids: Iterable[int]) -> list[int]:
    wanted = set(ids)
    if unknown := wanted - set(Source.objects.filter(pk__in=wanted).values_list("pk", flat=True)):
        raise NotFound(f"No source has the id {min(unknown)}.")
    return sorted(wanted)
