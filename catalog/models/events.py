from django.conf import settings
from django.db import models

from catalog.models.items import Item


class Event(models.Model):
    class Type(models.IntegerChoices):
        WATCH = 1, "watch"
        LIKE = 2, "like"
        DISLIKE = 3, "dislike"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    item = models.ForeignKey(Item, models.RESTRICT, db_index=False)
    timestamp = models.DateTimeField(db_index=True)
    type = models.SmallIntegerField(choices=Type, default=Type.WATCH)
    # NULL takes no room, and most events have neither.
    key = models.CharField("caller's id", max_length=255, null=True, editable=False)  # noqa: DJ001
    page = models.CharField("cursor of its page", max_length=40, null=True, editable=False)  # noqa: DJ001

    class Meta:
        indexes = [
            models.Index(fields=["item", "user"], name="event_seen"),
            models.Index(
                fields=["type", "timestamp"], condition=~models.Q(type=1), name="event_verdicts"
            ),
        ]
        constraints = [
            # With the id, a history is read from this index alone, however scattered its rows.
            models.UniqueConstraint(
                fields=["user", "timestamp", "item", "type"], include=["id"], name="event_once"
            ),
            models.UniqueConstraint(
                fields=["user", "key"], condition=~models.Q(key=None), name="event_key_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_type_display()} at {self.timestamp:%Y-%m-%d %H:%M:%S}"
