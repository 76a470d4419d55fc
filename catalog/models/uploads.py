"""Files that people upload, and how their import stands."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from catalog.models.items import Category, Item


class Upload(models.Model):
    class Kind(models.TextChoices):
        ITEMS = "items"
        EVENTS = "events"
        HISTORY = "history"

    class State(models.TextChoices):
        CHECKING = "checking"
        WAITING = "waiting", "Waiting for you"
        IMPORTING = "importing"
        DONE = "done"
        FAILED = "failed", "Stopped"

    BUSY = (State.CHECKING, State.IMPORTING)

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField("file", max_length=255)
    size = models.BigIntegerField(default=0)
    date_order = models.CharField(max_length=3, blank=True)
    timezone = models.CharField(max_length=64, blank=True)

    state = models.CharField(max_length=10, choices=State, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # at the present state's work
    rows_done = models.BigIntegerField(default=0)
    rows_in_all = models.BigIntegerField(default=0)  # 0 until it is known
    report = models.JSONField(default=dict)
    problem = models.TextField(blank=True)
    uploaded_at = models.DateTimeField(db_default=Now())
    changed_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()  # those of items and events apply
        verbose_name_plural = "uploads and downloads"

    def __str__(self) -> str:
        return "a watch history" if self.kind == self.Kind.HISTORY else self.name

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY


class UploadChunk(models.Model):
    """A compressed piece of a file. The web server and the workers share no disk."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"chunk {self.pk}"


class VideoLookup(models.Model):
    """What the YouTube Data API last said of an item. A label that differs is an editor's."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="lookup")
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="+")
    tags = ArrayField(models.TextField(), default=list)
    asked_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"look-up of item {self.pk}"
