"""Writers lock in one order, so that none can deadlock with another.

It is uploads, items by id, readers' profiles by id, new items by key, and last the catalog's
version. Triggers lock a reader's profile on a change of events, and the version on one of items.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from accounts import sql
from catalog.models import Item
from catalog.models.uploads import Upload


def lock_items(items: QuerySet[Item], readers: Collection[int] = ()) -> None:
    """These items, and then the profiles of their owners and of `readers`."""
    owners = items.order_by("pk").select_for_update(no_key=True).values_list("owner", flat=True)
    sql.rows(
        """SELECT FROM recommender_profile WHERE user_id = ANY(%(users)s::int8[])
           ORDER BY user_id FOR NO KEY UPDATE""",
        {"users": sql.array({*filter(None, owners), *readers})},
    )


def lock_histories(*readers: int) -> None:
    """All that removing or moving these readers' events can touch."""
    uploads = Upload.objects.filter(user__in=readers).order_by("pk")
    list(uploads.select_for_update(no_key=True).values_list("pk"))
    lock_items(Item.with_private.filter(owner__in=readers), readers)
