"""All that is stored about one user: a copy of it, and its erasure."""

from contextlib import suppress
from typing import Any

import orjson
import redis
from django.contrib.admin.models import LogEntry
from django.db import models, transaction
from django.db.models import F

from accounts.models import User
from accounts.sessions import end_sessions
from catalog.locks import lock_histories
from catalog.models import Category, Event, Item, Source
from recommender import cache
from recommender.feedback import preferences_of
from recommender.models import SavedItem, ServedPage

ITEM = {"item_key": F("item__key"), "title": F("item__title"), "url": F("item__url")}
# These have sections of their own, in words rather than row numbers.
SPELLED_OUT = {"event", "item", "preferences", "saveditem", "servedpage"}
SECRETS = {"digest"}


def export_user(user_id: int) -> dict[str, Any]:
    """Plain JSON values. Hashes of passwords and tokens are left out."""
    account = ["email", "external_id", "is_staff", "date_joined", "last_login"]
    private = ["key", "title", "description", "category__name", "tags", "url", "published_at"]
    data = {
        "account": User.objects.values(*account).get(pk=user_id),
        "preferences": _preferences(user_id),
        "events": _events(user_id),
        "saved": _about_items(SavedItem.objects.filter(user=user_id), "saved_at"),
        "private_items": list(Item.with_private.filter(owner=user_id).values(*private)),
        "pages_shown": _pages(user_id),
        **_other_rows(user_id),
    }
    return orjson.loads(orjson.dumps(data, default=str))


def erase_user(user_id: int) -> None:
    """Delete a user and all that was derived from them. An unknown id is no error."""
    visits = set(ServedPage.objects.filter(user=user_id).values_list("visit", flat=True))
    with transaction.atomic():
        lock_histories(user_id)
        user = User.objects.select_for_update().filter(pk=user_id).first()
        if user is None:
            return
        if user.email:
            end_sessions(user_id)
        LogEntry.objects.filter(content_type__model="user", object_id=str(user_id)).delete()
        user.delete()
    _drop_cached_pages({str(user_id), *visits})


def _preferences(user_id: int) -> dict[str, Any]:
    chosen = preferences_of(user_id)
    values = {f.name: getattr(chosen, f.name) for f in chosen._meta.fields if not f.primary_key}
    for name in ("interests", "muted_categories"):
        values[name] = [category.name for category in Category.objects.filter(pk__in=values[name])]
    muted = Source.objects.filter(pk__in=chosen.muted_sources)
    return values | {"muted_sources": [source.title for source in muted]}


def _events(user_id: int) -> list[dict[str, Any]]:
    events = _about_items(Event.objects.filter(user=user_id), "timestamp", "type", "key", "page")
    names = dict(Event.Type.choices)
    return [event | {"type": names[event["type"]]} for event in events]


def _about_items(rows: models.QuerySet[Any], *columns: str) -> list[dict[str, Any]]:
    """In order of the first column."""
    found = rows.order_by(columns[0], "pk").values(*columns, **ITEM)
    return [{"item": row.pop("item_key"), **row} for row in found]


def _pages(user_id: int) -> list[dict[str, Any]]:
    columns = ["served_at", "visit", "number", "strategy", "options", "blend", "items"]
    pages = list(ServedPage.objects.filter(user=user_id).order_by("pk").values(*columns))
    shown = Item.objects.filter(pk__in={pk for page in pages for pk in page["items"]})
    keys = dict(shown.values_list("pk", "key"))
    return [page | {"items": [keys.get(pk) for pk in page["items"]]} for page in pages]


def _other_rows(user_id: int) -> dict[str, list[Any]]:
    """Every other table that names the user, so that a new one cannot be forgotten."""
    sections = {}
    for relation in User._meta.get_fields(include_hidden=True):
        if not isinstance(relation, models.ManyToOneRel):
            continue
        table = relation.field.model._meta
        if table.model_name in SPELLED_OUT or table.auto_created:
            continue
        columns = [
            field.name
            for field in table.fields
            if not isinstance(field, models.BinaryField) and field.name not in SECRETS
        ]
        rows = table.base_manager.filter(**{relation.field.name: user_id}).values(*columns)
        sections[str(table.verbose_name_plural).replace(" ", "_")] = list(rows)
    return sections


def _drop_cached_pages(owners: set[str]) -> None:
    with suppress(redis.RedisError):  # they expire within minutes anyway
        for key in cache.client().scan_iter("pages:*", count=5000):
            if key.decode().split(":")[1] in owners:
                cache.client().delete(key)
