"""YouTube's own categories and tags, for videos from histories and channel feeds."""

import hashlib
import logging
from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from catalog.categories import ensure_categories
from catalog.formats.records import YOUTUBE_PREFIX, ItemRecord
from catalog.ingest import upsert_items
from catalog.locks import lock_items
from catalog.models import Item
from catalog.models.uploads import VideoLookup
from catalog.outcome import Outcome
from catalog.youtube.api import CATEGORIES, IDS_A_CALL, Client, Labels, Unavailable

# YouTube's terms let its data be kept for 30 days. What cannot be renewed by then is dropped.
RENEW_AFTER = timedelta(days=25)
DROP_AFTER = timedelta(days=29, hours=12)
ITEMS_A_RUN = 2000

log = logging.getLogger(__name__)


def look_up_due() -> None:
    expired = VideoLookup.objects.filter(asked_at__lt=Now() - DROP_AFTER)
    if old := list(expired.values_list("pk", flat=True)[:ITEMS_A_RUN]):
        with transaction.atomic():
            _apply(old, {})
            VideoLookup.objects.filter(pk__in=old).delete()
    # A new key starts afresh.
    pause = f"youtube:{hashlib.sha256(settings.YOUTUBE_API_KEY.encode()).hexdigest()[:8]}"
    if not settings.YOUTUBE_API_KEY or cache.get(pause):
        return
    items_of: dict[str, list[int]] = defaultdict(list)
    for pk, key in _due().values_list("pk", "key")[:ITEMS_A_RUN]:
        items_of[key.removeprefix(YOUTUBE_PREFIX)].append(pk)
    videos, client = list(items_of), Client()
    try:
        for start in range(0, len(videos), IDS_A_CALL):
            asked = videos[start : start + IDS_A_CALL]
            _apply([pk for video in asked for pk in items_of[video]], client.labels(asked))
    except Unavailable as error:
        cache.set(pause, True, error.seconds)
        log.warning(
            "The YouTube Data API is left alone for %.0f min. %s", error.seconds / 60, error
        )


def _due() -> QuerySet[Item]:
    """The catalog's videos come first, and then the latest of histories."""
    videos = Item.with_private.filter(
        key__startswith=YOUTUBE_PREFIX, key__regex=r":[A-Za-z0-9_-]{11}$"
    )
    ours = videos.filter(removed=False).exclude(owner=None, source=None)
    due = ours.filter(Q(lookup=None) | Q(lookup__asked_at__lt=Now() - RENEW_AFTER))
    return due.order_by(F("owner").asc(nulls_first=True), "-pk")


@transaction.atomic
def _apply(pks: list[int], answers: dict[str, Labels]) -> None:
    """Store the answers, and note which labels are the API's. An emptied one is worked out anew."""
    items = Item.with_private.filter(pk__in=pks).order_by("pk")
    lock_items(Item.with_private.filter(key__in=items.values("key")))  # with their private copies
    items = items.select_related("category", "lookup__category")
    records: dict[int | None, list[ItemRecord]] = defaultdict(list)
    supplied = {}
    for item in items:
        answer = answers.get(item.key.removeprefix(YOUTUBE_PREFIX), Labels())
        if item.owner_id and answer.category not in CATEGORIES:
            answer = answer._replace(category="")
        ours, free = _our_labels(item), _free_labels(item)
        supplied[item.pk] = {name for name in ours | free if getattr(answer, name)}
        if (given := frozenset(ours | supplied[item.pk])) and not item.removed:
            record = ItemRecord(item.key, item.title, **answer._asdict(), given=given)
            records[item.owner_id].append(record)
    if answers and any(records):
        # Were only its own created, the list of categories would show what a history is about.
        ensure_categories(CATEGORIES)
    for owner_id in sorted(records, key=bool, reverse=True):  # a public item absorbs its copies
        upsert_items(records[owner_id], Outcome(), owner_id=owner_id)
    VideoLookup.objects.bulk_create(
        (
            VideoLookup(
                item_id=pk,
                category_id=category if "category" in supplied[pk] else None,
                tags=tags if "tags" in supplied[pk] else [],
                asked_at=Now(),
            )
            for pk, category, tags in items.values_list("pk", "category", "tags")
        ),
        update_conflicts=True,
        unique_fields=["item"],
        update_fields=["category", "tags", "asked_at"],
    )


def _our_labels(item: Item) -> set[str]:
    """Those that the API gave, and that no editor has changed since."""
    earlier = getattr(item, "lookup", VideoLookup())
    same_tags = bool(item.tags) and item.tags == earlier.tags
    kept = {"category": item.category == earlier.category, "tags": same_tags}
    return {name for name in kept if kept[name] and name not in item.edited}


def _free_labels(item: Item) -> set[str]:
    free = {
        "category": item.category_is_automatic or not item.category.name,
        "tags": item.tags_are_automatic or not item.tags,
    }
    return {name for name in free if free[name] and name not in item.edited}
