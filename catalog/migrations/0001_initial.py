import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.datetime
import django.db.models.functions.text
import django.utils.timezone
import pgvector.django.halfvec
import pgvector.django.indexes
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="CatalogVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.UUIDField(default=uuid.uuid4)),
                ("next_change_at", models.DateTimeField(null=True)),
                ("examples", models.IntegerField(db_default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
            ],
            options={
                "verbose_name_plural": "categories",
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="one_category_a_name",
                        violation_error_message="There is already a category of this name.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255, verbose_name="id")),
                ("title", models.TextField()),
                ("description", models.TextField(blank=True)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "url",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                        verbose_name="link",
                    ),
                ),
                (
                    "thumbnail",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                    ),
                ),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                (
                    "media_url",
                    models.TextField(
                        blank=True,
                        validators=[django.core.validators.URLValidator(schemes=["http", "https"])],
                        verbose_name="audio or video",
                    ),
                ),
                (
                    "media_type",
                    models.CharField(blank=True, help_text="Such as audio/mpeg.", max_length=100),
                ),
                ("is_short", models.BooleanField(default=False, verbose_name="a Short")),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Such as en. Empty if unknown.", max_length=8
                    ),
                ),
                ("category_is_automatic", models.BooleanField(default=False, editable=False)),
                ("tags_are_automatic", models.BooleanField(default=False, editable=False)),
                ("language_is_automatic", models.BooleanField(default=False, editable=False)),
                (
                    "edited",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, editable=False, size=None
                    ),
                ),
                (
                    "added_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                (
                    "hidden",
                    models.BooleanField(
                        default=False, help_text="Stays hidden when imported again."
                    ),
                ),
                (
                    "removed",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="Deleted, but kept for readers' histories.",
                    ),
                ),
                (
                    "boost",
                    models.FloatField(
                        default=1,
                        help_text="Ranks it as if it were this many times as likely to be opened.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "pinned_slot",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Its place in every feed, from 1, until the reader has opened it.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "starts_at",
                    models.DateTimeField(
                        blank=True, help_text="Not served before this.", null=True
                    ),
                ),
                (
                    "expires_at",
                    models.DateTimeField(blank=True, help_text="Not served after this.", null=True),
                ),
                ("off_schedule", models.BooleanField(default=False, editable=False)),
                ("embedded", models.BooleanField(default=False, editable=False)),
                ("needs_embedding", models.BooleanField(default=True, editable=False)),
                ("needs_category", models.BooleanField(default=False, editable=False)),
                ("embedding_error", models.TextField(blank=True, editable=False)),
                (
                    "servable",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Q(
                            ("embedded", True),
                            ("hidden", False),
                            ("off_schedule", False),
                            ("removed", False),
                            ("duplicate_of__isnull", True),
                            ("owner__isnull", True),
                        ),
                        output_field=models.BooleanField(),
                    ),
                ),
                (
                    "published",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Coalesce(
                            "published_at", "added_at"
                        ),
                        output_field=models.DateTimeField(),
                    ),
                ),
                (
                    "shuffle",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                models.F("id"), "*", models.Value(2654435761)
                            ),
                            "%%",
                            models.Value(4294967296),
                        ),
                        output_field=models.BigIntegerField(),
                    ),
                ),
                (
                    "popularity",
                    models.IntegerField(default=0, editable=False, verbose_name="readers"),
                ),
                ("trend", models.FloatField(default=-1000000000.0, editable=False)),
                ("incongruity", models.FloatField(default=0, editable=False)),
                ("surprise", models.FloatField(default=0, editable=False)),
                (
                    "category",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="catalog.category",
                    ),
                ),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="duplicates",
                        to="catalog.item",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NextEmbedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("vector", pgvector.django.halfvec.HalfVectorField(dimensions=384)),
                ("model", models.CharField(max_length=200)),
                ("checksum", models.TextField()),
                ("incongruity", models.FloatField()),
                ("surprise", models.FloatField()),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField(unique=True, verbose_name="address")),
                (
                    "title",
                    models.TextField(
                        blank=True, help_text="If empty, the feed's own title is used."
                    ),
                ),
                (
                    "poll_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="minutes between polls",
                    ),
                ),
                (
                    "active",
                    models.BooleanField(
                        default=True, help_text="Untick to stop polling. Its items stay."
                    ),
                ),
                ("site_url", models.TextField(blank=True, editable=False, verbose_name="site")),
                (
                    "last_success_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="last success"),
                ),
                ("last_error", models.TextField(blank=True, editable=False)),
                ("last_error_at", models.DateTimeField(editable=False, null=True)),
                (
                    "failures",
                    models.PositiveIntegerField(
                        default=0, editable=False, verbose_name="failures in a row"
                    ),
                ),
                (
                    "next_poll_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="next poll"
                    ),
                ),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("etag", models.TextField(blank=True, editable=False)),
                ("last_modified", models.TextField(blank=True, editable=False)),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        help_text="For its items, unless an editor moves one. If empty, each gets its own.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="catalog.category",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="source",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="items",
                to="catalog.source",
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("items", "Items"), ("events", "Events"), ("history", "History")],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="file")),
                ("size", models.BigIntegerField(default=0)),
                ("date_order", models.CharField(blank=True, max_length=3)),
                ("timezone", models.CharField(blank=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("waiting", "Waiting for you"),
                            ("importing", "Importing"),
                            ("done", "Done"),
                            ("failed", "Stopped"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("rows_done", models.BigIntegerField(default=0)),
                ("rows_in_all", models.BigIntegerField(default=0)),
                ("report", models.JSONField(default=dict)),
                ("problem", models.TextField(blank=True)),
                (
                    "uploaded_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "changed_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "uploads and downloads",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UploadChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="catalog.upload",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="CategoryAlias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "category",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.category",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "category aliases",
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"), name="one_alias_a_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="catalog.item",
                    ),
                ),
                ("vector", pgvector.django.halfvec.HalfVectorField(dimensions=384)),
                ("model", models.CharField(max_length=200)),
                ("words", django.contrib.postgres.search.SearchVectorField(null=True)),
                ("private", models.BooleanField(db_default=False)),
            ],
            options={
                "indexes": [
                    pgvector.django.indexes.HnswIndex(
                        condition=models.Q(("private", False)),
                        fields=["vector"],
                        name="embedding_hnsw",
                        opclasses=["halfvec_ip_ops"],
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["words"], name="embedding_words"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="VideoLookup",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="lookup",
                        serialize=False,
                        to="catalog.item",
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("asked_at", models.DateTimeField(db_index=True)),
                (
                    "category",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.category",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("timestamp", models.DateTimeField(db_index=True)),
                (
                    "type",
                    models.SmallIntegerField(
                        choices=[(1, "watch"), (2, "like"), (3, "dislike")], default=1
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        editable=False, max_length=255, null=True, verbose_name="caller's id"
                    ),
                ),
                (
                    "page",
                    models.CharField(
                        editable=False, max_length=40, null=True, verbose_name="cursor of its page"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="catalog.item",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["item", "user"], name="event_seen"),
                    models.Index(
                        condition=models.Q(("type", 1), _negated=True),
                        fields=["type", "timestamp"],
                        name="event_verdicts",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("user", "timestamp", "item", "type"), name="event_once"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("key", None), _negated=True),
                        fields=("user", "key"),
                        name="event_key_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SeenEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "marks",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                ("digests", models.JSONField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["marks"], name="entry_marks"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("source", "item"), name="entry_once")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("servable", True)), fields=["tags"], name="item_tags"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=django.contrib.postgres.indexes.HashIndex(
                condition=models.Q(("url", ""), _negated=True), fields=["url"], name="item_url"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("boost", 1), _negated=True), fields=["boost"], name="item_boost"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("pinned_slot", None), _negated=True),
                fields=["pinned_slot"],
                name="item_pinned_slot",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("starts_at", None), _negated=True),
                fields=["starts_at"],
                name="item_starts_at",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("expires_at", None), _negated=True),
                fields=["expires_at"],
                name="item_expires_at",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True), ("source__isnull", False)),
                fields=["source", "published", "id"],
                name="item_source_published",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("needs_embedding", True)), fields=["id"], name="item_to_embed"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("needs_embedding", True), ("owner__isnull", False)),
                fields=["id"],
                name="item_private_to_embed",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("needs_category", True)), fields=["id"], name="item_to_sort"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="item_copies",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["published", "id"],
                name="item_published",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["category", "published", "id"],
                name="item_category_published",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["popularity", "id"],
                name="item_popularity",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["category", "popularity", "id"],
                name="item_category_popularity",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)), fields=["trend", "id"], name="item_trend"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["category", "trend", "id"],
                name="item_category_trend",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["incongruity", "id"],
                name="item_incongruity",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["category", "incongruity", "id"],
                name="item_category_incongruity",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["shuffle", "id"],
                name="item_shuffle",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("servable", True)),
                fields=["category", "shuffle", "id"],
                name="item_category_shuffle",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("key", "owner"), name="item_once", nulls_distinct=False
            ),
        ),
    ]
