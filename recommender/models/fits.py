from django.conf import settings
from django.db import models
from django.db.models import Q

from catalog.models import Item


class Profile(models.Model):
    """A user's fitted model, and whether it is behind their history.

    A trigger on events creates the row, raises `history_version` and asks for a refit, so no
    way of changing a history can forget to.
    """

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    history_version = models.BigIntegerField(db_default=1)
    fitted_version = models.BigIntegerField(db_default=0)
    parameters = models.JSONField(null=True)
    fitted_at = models.DateTimeField(null=True)
    refit_due_at = models.DateTimeField(null=True)
    last_event_at = models.DateTimeField(null=True)
    error = models.TextField(db_default="")
    tallied = models.BooleanField(db_default=False)

    class Meta:
        verbose_name = "fitted model"
        indexes = [
            models.Index(
                fields=["last_event_at"],
                condition=Q(refit_due_at__isnull=False),
                name="profile_to_refit",
            ),
            models.Index(fields=["user"], condition=Q(tallied=False), name="profile_to_tally"),
        ]

    def __str__(self) -> str:
        return str(self.user)


class SiteState(models.Model):
    """One row: what workers learned from all readers together."""

    parameters = models.JSONField(null=True, help_text="Empty until the site beats the shipped.")
    parameters_version = models.BigIntegerField(default=0)
    learned_through = models.BigIntegerField(db_default=0, help_text="The last event's id.")
    next_learning_at = models.DateTimeField(null=True)
    prepared = models.BooleanField(default=False, help_text="The first start has run.")
    tally_version = models.BigIntegerField(default=0)
    user_was_deleted = models.BooleanField(db_default=False, help_text="Since the last tally.")
    next_tally_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "site state"


class Tally(models.Model):
    """An item's trends and co-visited neighbours, packed as `store.packing` describes."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    checksum = models.BigIntegerField()
    trend = models.BinaryField()
    neighbours = models.BinaryField()

    def __str__(self) -> str:
        return f"tally of item {self.pk}"
