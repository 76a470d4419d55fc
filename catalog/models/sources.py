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
        help_text="For the items that it brings from now on. If empty, each gets its own.",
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
