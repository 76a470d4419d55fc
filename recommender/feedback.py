"""What a reader does to items and to their own history. Both the site and the API call this."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts import sql
from accounts.models import Preferences
from catalog.locks import lock_histories
from catalog.models import Event, Item
from catalog.models.uploads import Upload
from recommender.models import Profile, SavedItem
from recommender.requests import Cursor
from recommender.store import served

DOUBLE_CLICK = timedelta(seconds=30)
VERDICTS = (Event.Type.LIKE, Event.Type.DISLIKE)


class Marks(NamedTuple):
    """Which of some items a reader has done each thing to."""

    opened: set[int]
    liked: set[int]
    disliked: set[int]
    saved: set[int]


def was_shown(user_id: int | None, cursor: Cursor, item: Item) -> bool:
    """Whether the item was on this user's page, so that a link from elsewhere plants nothing."""
    pages = served.load_pages(user_id, cursor.visit, cursor.number, cursor.number)
    return any(entry.item == item.pk for page in pages for entry in page.page.entries)


def record_opening(user_id: int, item: Item, page: Cursor | None = None) -> None:
    """Count a watch, unless it is the second of a double click or recording is paused."""
    now = timezone.now()
    watch = {"user_id": user_id, "item": item, "type": Event.Type.WATCH}
    with changing_preferences(user_id, save=False) as preferences:
        just_now = Event.objects.filter(**watch, timestamp__gt=now - DOUBLE_CLICK)
        if not preferences.recording_paused and not just_now.exists():
            Event.objects.create(**watch, timestamp=now, page=str(page) if page else None)


def set_verdict(user_id: int, item: Item, verdict: Event.Type | None) -> None:
    """Like or dislike an item. None takes either back."""
    with changing_preferences(user_id, save=False):
        Event.objects.filter(user=user_id, item=item, type__in=VERDICTS).delete()
        if verdict:
            Event.objects.create(user_id=user_id, item=item, type=verdict, timestamp=timezone.now())


def set_saved(user_id: int, item: Item, saved: bool) -> None:
    if saved:
        SavedItem.objects.get_or_create(user_id=user_id, item=item)
    else:
        SavedItem.objects.filter(user=user_id, item=item).delete()


def set_muted(user_id: int, kind: Literal["categories", "sources"], pk: int, muted: bool) -> None:
    with changing_preferences(user_id) as preferences:
        others = set(getattr(preferences, f"muted_{kind}")) - {pk}
        setattr(preferences, f"muted_{kind}", sorted(others | {pk} if muted else others))


def preferences_of(user_id: int | None) -> Preferences:
    columns = [field.attname for field in Preferences._meta.fields]
    found = sql.rows(
        f"SELECT {', '.join(columns)} FROM accounts_preferences WHERE user_id = %(user)s::int8",
        {"user": user_id},
    )
    if found:
        return Preferences.from_db("default", columns, found[0])
    return Preferences(user_id=user_id)


def marks_on(user_id: int | None, items: Sequence[int]) -> Marks:
    found = sql.rows(
        """SELECT item_id, type FROM catalog_event
           WHERE user_id = %(user)s::int8 AND item_id = ANY(%(items)s::int8[])
           UNION SELECT item_id, NULL FROM recommender_saveditem
           WHERE user_id = %(user)s::int8 AND item_id = ANY(%(items)s::int8[])""",
        {"user": user_id, "items": sql.array(items)},
    )
    kinds = (Event.Type.WATCH, *VERDICTS, None)
    return Marks(*({item for item, mark in found if mark == kind} for kind in kinds))


@contextmanager
def changing_preferences(user_id: int, *, save: bool = True) -> Iterator[Preferences]:
    """The reader's preferences, locked, so that two of their requests take turns."""
    with transaction.atomic():
        preferences, _ = Preferences.objects.select_for_update().get_or_create(user_id=user_id)
        yield preferences
        if save:
            preferences.save()


@transaction.atomic
def forget(user_id: int, events: QuerySet[Event]) -> int:
    """Remove some of a reader's events, and what was derived from them."""
    lock_histories(user_id)
    own = events.filter(user=user_id)
    items = set(own.values_list("item", flat=True))
    count, _ = own.delete()
    if count:
        # A refit starts from the model before it, which still remembers.
        Profile.objects.filter(user=user_id).update(
            parameters=None, fitted_version=F("history_version")
        )
        Item.with_private.filter(owner=user_id, pk__in=items, event=None).delete()
        served.forget_mentions(user_id, items)
    return count


@transaction.atomic
def forget_all(user_id: int) -> int:
    """Remove a reader's whole history. An import that is under way stops."""
    lock_histories(user_id)
    Upload.objects.filter(user=user_id, kind=Upload.Kind.HISTORY).delete()
    count = forget(user_id, Event.objects.all())
    Item.with_private.filter(owner=user_id).delete()
    return count
