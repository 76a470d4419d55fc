import uuid

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.contrib.postgres.search import SearchVectorField
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Lower, Now
from pgvector.django import HalfVectorField, HnswIndex

from catalog.embed import DIMENSIONS

WEB_LINK = URLValidator(schemes=["http", "https"])
RARELY_SET = {"boost": 1, "pinned_slot": None, "starts_at": None, "expires_at": None}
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


class PublicItems(models.Manager["Item"]):
    def get_queryset(self) -> models.QuerySet["Item"]:
        return super().get_queryset().filter(owner=None)


class Item(models.Model):
    """An item with an owner is known only from that reader's history, and is never served.

    One with no title stands in for an item that events named before it arrived.
    """

    key = models.CharField("id", max_length=255)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="+"
    )
    source = models.ForeignKey(
        "catalog.Source", models.SET_NULL, null=True, editable=False, related_name="items"
    )
    title = models.TextField()
    description = models.TextField(blank=True)
    category = models.ForeignKey(Category, models.PROTECT, related_name="items")
    tags = ArrayField(models.TextField(), default=list, blank=True)
    url = models.TextField("link", blank=True, validators=[WEB_LINK])
    thumbnail = models.TextField(blank=True, validators=[WEB_LINK])
    published_at = models.DateTimeField(null=True, blank=True)
    media_url = models.TextField("audio or video", blank=True, validators=[WEB_LINK])
    media_type = models.CharField(max_length=100, blank=True, help_text="Such as audio/mpeg.")
    is_short = models.BooleanField("a Short", default=False)
    language = models.CharField(max_length=8, blank=True, help_text="Such as en. Empty if unknown.")
    category_is_automatic = models.BooleanField(default=False, editable=False)
    tags_are_automatic = models.BooleanField(default=False, editable=False)
    language_is_automatic = models.BooleanField(default=False, editable=False)
    # The columns that an editor has set. Neither a feed nor an automatic label replaces them.
    edited = ArrayField(models.TextField(), default=list, editable=False)
    duplicate_of = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        editable=False,
        db_index=False,
        related_name="duplicates",
    )
    added_at = models.DateTimeField(db_default=Now(), editable=False)

    hidden = models.BooleanField(default=False, help_text="Stays hidden when imported again.")
    removed = models.BooleanField(
        default=False, editable=False, help_text="Deleted, but kept for readers' histories."
    )
    boost = models.FloatField(
        default=1,
        validators=[MinValueValidator(0.01), MaxValueValidator(1000)],
        help_text="Ranks it as if it were this many times as likely to be opened.",
    )
    pinned_slot = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Its place in every feed, from 1, until the reader has opened it.",
    )
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Not served before this.")
    expires_at = models.DateTimeField(null=True, blank=True, help_text="Not served after this.")
    off_schedule = models.BooleanField(default=False, editable=False)  # a trigger keeps it true
    embedded = models.BooleanField(default=False, editable=False)
    needs_embedding = models.BooleanField(default=True, editable=False)
    needs_category = models.BooleanField(default=False, editable=False)
    embedding_error = models.TextField(blank=True, editable=False)
    servable = models.GeneratedField(
        expression=Q(embedded=True, hidden=False, removed=False, off_schedule=False)
        & Q(owner__isnull=True, duplicate_of__isnull=True),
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

    objects = PublicItems()
    with_private = models.Manager()  # noqa: DJ012

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key", "owner"], nulls_distinct=False, name="item_once")
        ]
        indexes = [
            GinIndex(fields=["tags"], condition=Q(servable=True), name="item_tags"),
            HashIndex(fields=["url"], condition=~Q(url=""), name="item_url"),
            *(
                models.Index(fields=[name], condition=~Q(**{name: usual}), name=f"item_{name}")
                for name, usual in RARELY_SET.items()
            ),
            models.Index(
                fields=["source", "published", "id"],
                condition=Q(servable=True, source__isnull=False),
                name="item_source_published",
            ),
            # Each process counts the catalog again after a change, from this index alone.
            models.Index(
                fields=["category", "source", "language", "is_short"],
                condition=Q(servable=True),
                name="item_counts",
            ),
            models.Index(fields=["id"], condition=Q(needs_embedding=True), name="item_to_embed"),
            models.Index(
                fields=["id"],
                condition=Q(needs_embedding=True, owner__isnull=False),
                name="item_private_to_embed",
            ),
            models.Index(fields=["id"], condition=Q(needs_category=True), name="item_to_sort"),
            models.Index(
                fields=["duplicate_of"],
                condition=Q(duplicate_of__isnull=False),
                name="item_copies",
            ),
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
    words = SearchVectorField(null=True)  # for full-text search
    private = models.BooleanField(db_default=False)  # its item has an owner

    class Meta:
        indexes = [
            HnswIndex(
                name="embedding_hnsw",
                fields=["vector"],
                opclasses=["halfvec_ip_ops"],
                condition=Q(private=False),
            ),
            GinIndex(name="embedding_words", fields=["words"]),
        ]

    def __str__(self) -> str:
        return f"embedding of item {self.pk}"


class NextEmbedding(models.Model):
    """A vector from the encoder that the site is changing to. Nothing is served from these."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="+")
    vector = HalfVectorField(dimensions=DIMENSIONS)
    model = models.CharField(max_length=200)
    checksum = models.TextField()  # of the text, which may be edited before the change
    incongruity = models.FloatField()
    surprise = models.FloatField()

    def __str__(self) -> str:
        return f"next embedding of item {self.pk}"


class CatalogVersion(models.Model):
    """One row. A trigger changes it with every statement that changes what can be served."""

    token = models.UUIDField(default=uuid.uuid4)
    next_change_at = models.DateTimeField(null=True)  # when an item next starts or expires
    examples = models.IntegerField(db_default=0)  # how many taught the automatic categories

    def __str__(self) -> str:
        return str(self.token)
