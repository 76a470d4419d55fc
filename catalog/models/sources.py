from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone


class Source(models.Model):
    """A feed that workers poll for new items."""

    url = models.TextField("address", unique=True)
    title = models.TextField(blank=True, help_text="If empty, the feed's own title is used.")
    category = models.ForeignKey(
        "catalog.Category",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="sources",
        help_text="For its items, unless an editor moves one. If empty, each gets its own.",
    )
    poll_minutes = models.PositiveIntegerField(
        "minutes between polls",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)],
    )
    active = models.BooleanField(default=True, help_text="Untick to stop polling. Its items stay.")
    site_url = models.TextField("site", blank=True, editable=False)

    last_success_at = models.DateTimeField("last success", null=True, editable=False)
    last_error = models.TextField(blank=True, editable=False)  # empty again after a success
    last_error_at = models.DateTimeField(null=True, editable=False)
    failures = models.PositiveIntegerField("failures in a row", default=0, editable=False)
    next_poll_at = models.DateTimeField("next poll", default=timezone.now, editable=False)
    claimed_until = models.DateTimeField(null=True, editable=False)  # while a worker polls it
    etag = models.TextField(blank=True, editable=False)
    last_modified = models.TextField(blank=True, editable=False)

    def __str__(self) -> str:
        return self.title or self.url


class SeenEntry(models.Model):
    """What a source last said of an item, which may belong to another source or to none."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    item = models.ForeignKey("catalog.Item", models.CASCADE, related_name="+")
    marks = ArrayField(models.BigIntegerField())  # hashes by which the entry is known again
    digests = models.JSONField()  # a checksum for each column, to tell which the feed changed

    source_id: int
    item_id: int
    mark: int  # the one that a search found it by
    key: str  # its item's, likewise from the search

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "item"], name="entry_once")]
        # With fastupdate, every look-up would read through all recent additions.
        indexes = [GinIndex(fields=["marks"], name="entry_marks", fastupdate=False)]

    def __str__(self) -> str:
        return f"item {self.item_id} in source {self.source_id}"
