"""A guest's history following them into an account."""

from django.db import transaction

from accounts import sql
from accounts.models import Preferences, User
from catalog.locks import lock_histories
from catalog.models import Event
from recommender.feedback import changing_preferences
from recommender.models import SavedItem, ServedPage

LISTS = ("interests", "muted_categories", "muted_sources")


@transaction.atomic
def merge_users(guest_id: int, user_id: int) -> int:
    """Move all of a guest's things to a user, and delete the guest. Returns the events moved.

    A second call finds no guest, and does nothing.
    """
    # Before the histories, as a like takes them.
    list(
        Preferences.objects.select_for_update().filter(user__in=[guest_id, user_id]).order_by("pk")
    )
    lock_histories(guest_id, user_id)
    guest = User.objects.select_for_update().filter(pk=guest_id).exclude(pk=user_id).first()
    if guest is None:
        return 0
    pair = {"guest": guest_id, "user": user_id}
    sql.rows(
        """UPDATE catalog_item item SET owner_id = %(user)s WHERE owner_id = %(guest)s
           AND NOT EXISTS (
               SELECT FROM catalog_item WHERE key = item.key AND owner_id = %(user)s)""",
        pair,
    )
    moved = sql.rows(
        """INSERT INTO catalog_event (user_id, item_id, timestamp, type, key, page)
           SELECT %(user)s::int8, coalesce(twin.id, item.id), timestamp, type, event.key, page
           FROM catalog_event event JOIN catalog_item item ON item.id = item_id
           LEFT JOIN catalog_item twin
               ON item.owner_id = %(guest)s AND twin.key = item.key AND twin.owner_id = %(user)s
           WHERE user_id = %(guest)s ORDER BY timestamp, event.id
           ON CONFLICT DO NOTHING RETURNING 1""",
        pair,
    )
    Event.objects.filter(user=guest).delete()
    already = SavedItem.objects.filter(user=user_id).values("item")
    SavedItem.objects.filter(user=guest).exclude(item__in=already).update(user=user_id)
    ServedPage.objects.filter(user=guest).update(user=user_id)
    if theirs := Preferences.objects.filter(user=guest).first():
        _merge_preferences(theirs, user_id)
    guest.delete()
    return len(moved)


def _merge_preferences(theirs: Preferences, user_id: int) -> None:
    """Lists are joined. Of the rest, the guest's choice fills in where the user made none."""
    with changing_preferences(user_id) as ours:
        for field in Preferences._meta.fields:
            name = field.name
            if name in LISTS:
                setattr(ours, name, sorted({*getattr(ours, name), *getattr(theirs, name)}))
            elif not field.primary_key and getattr(ours, name) == field.get_default():
                setattr(ours, name, getattr(theirs, name))
