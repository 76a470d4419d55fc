from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models

from catalog.models import Item


class ServedPage(models.Model):
    """Kept so that a cursor gives the same page again, and a scroll repeats nothing."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, db_index=False)
    visit = models.CharField(max_length=32)
    number = models.IntegerField()
    strategy = models.CharField(max_length=50)
    experiment = models.BigIntegerField(null=True, help_text="The one that chose the strategy.")
    options = models.TextField(help_text="All that the caller asked for, as JSON.")
    stamp = models.TextField(help_text="The versions of history and catalog that it was built on.")
    items = ArrayField(models.BigIntegerField())
    novel_count = models.IntegerField()
    blend = models.FloatField("λ")
    page = models.BinaryField()
    served_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["user", "id"], name="pages_of_user")]
        constraints = [models.UniqueConstraint(fields=["visit", "number"], name="page_once")]

    def __str__(self) -> str:
        return f"page {self.number + 1} of visit {self.visit}"


class SavedItem(models.Model):
    """Saved for later."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    item = models.ForeignKey(Item, models.CASCADE)
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "item"], name="saved_once")]

    def __str__(self) -> str:
        return f"item {self.item_id} saved by user {self.user_id}"
