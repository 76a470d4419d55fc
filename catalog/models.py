import uuid

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import URLValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Lower, Now
from pgvector.django import HalfVectorField, HnswIndex

from catalog.embed import DIMENSIONS

WEB_LINK = URLValidator(schemes=["http", "https"])
SORT_KEYS = ["published", "popularity", "trend", "incongruity", "shuffle"]


class Category(models.Model):
    """Items with no category share the one whose name is empty."""

    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "categories"
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="one_category_a_name",
                violation_error_message="There is already a category of this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name or "(none)"


class Item(models.Model):
    key = models.CharField("id", max_length=255, unique=True)
    title = models.TextField()
    description = models.TextField(blank=True)
    category = models.ForeignKey(Category, models.PROTECT, related_name="items")
    tags = ArrayField(models.TextField(), default=list, blank=True)
    url = models.TextField("link", blank=True, validators=[WEB_LINK])
    thumbnail = models.TextField(blank=True, validators=[WEB_LINK])
    published_at = models.DateTimeField(null=True, blank=True)
    added_at = models.DateTimeField(db_default=Now(), editable=False)

    hidden = models.BooleanField(default=False, help_text="Stays hidden when imported again.")
    removed = models.BooleanField(
        default=False, editable=False, help_text="Deleted, but kept for readers' histories."
    )
    embedded = models.BooleanField(default=False, editable=False)
    needs_embedding = models.BooleanField(default=True, editable=False)
    embedding_error = models.TextField(blank=True, editable=False)
    servable = models.GeneratedField(
        expression=Q(embedded=True, hidden=False, removed=False),
        output_field=models.BooleanField(),
        db_persist=True,
    )

    # What workers work out, kept here so that an index can give a category's best.
    published = models.GeneratedField(
        expression=Coalesce("published_at", "added_at"),
        output_field=models.DateTimeField(),
        db_persist=True,
    )
    shuffle = models.GeneratedField(
        expression=F("id") * 2654435761 % 2**32,  # a fixed order that looks random
        output_field=models.BigIntegerField(),
        db_persist=True,
    )
    popularity = models.IntegerField("readers", default=0, editable=False)
    trend = models.FloatField(default=-1e9, editable=False)
    incongruity = models.FloatField(default=0, editable=False)
    surprise = models.FloatField(default=0, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(needs_embedding=True), name="item_to_embed"),
            *(
                models.Index(
                    fields=[*prefix, key, "id"],
                    condition=Q(servable=True),
                    name="_".join(["item", *prefix, key]),
                )
                for key in SORT_KEYS
                for prefix in ([], ["category"])
            ),
        ]

    def __str__(self) -> str:
        return self.title


class Embedding(models.Model):
    """Apart from its item, so that editing or hiding one never touches the HNSW index."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    vector = HalfVectorField(dimensions=DIMENSIONS)
    model = models.CharField(max_length=200)

    class Meta:
        indexes = [
            HnswIndex(name="embedding_hnsw", fields=["vector"], opclasses=["halfvec_ip_ops"])
        ]

    def __str__(self) -> str:
        return f"embedding of item {self.pk}"


class CatalogVersion(models.Model):
    """One row. A trigger changes it with every statement that changes what can be served."""

    token = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return str(self.token)


class Event(models.Model):
    class Type(models.IntegerChoices):
        WATCH = 1, "watch"
        LIKE = 2, "like"
        DISLIKE = 3, "dislike"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, db_index=False)
    timestamp = models.DateTimeField(db_index=True)
    type = models.SmallIntegerField(choices=Type, default=Type.WATCH)

    class Meta:
        indexes = [models.Index(fields=["item", "user"], name="event_seen")]
        constraints = [
            models.UniqueConstraint(fields=["user", "timestamp", "item", "type"], name="event_once")
        ]

    def __str__(self) -> str:
        return f"{self.get_type_display()} at {self.timestamp:%Y-%m-%d %H:%M:%S}"
