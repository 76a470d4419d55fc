import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import recommender.models.comparisons


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalog", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="Participants do not see it.", max_length=200)),
                ("strategy_a", models.CharField(max_length=50, verbose_name="strategy A")),
                ("strategy_b", models.CharField(max_length=50, verbose_name="strategy B")),
                ("is_open", models.BooleanField(default=True, verbose_name="takes answers")),
                (
                    "token",
                    models.CharField(
                        default=recommender.models.comparisons.new_token,
                        editable=False,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name": "blinded comparison",
            },
        ),
        migrations.CreateModel(
            name="Dashboard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rolled_up_at", models.DateTimeField()),
                ("next_roll_up_at", models.DateTimeField()),
                ("servable", models.IntegerField()),
                ("unembeddable", models.IntegerField()),
                (
                    "reached",
                    models.JSONField(
                        help_text="Distinct items served, by strategy and in all ('')."
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "dashboard",
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="SiteState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "parameters",
                    models.JSONField(
                        help_text="Empty until the site beats the shipped.", null=True
                    ),
                ),
                ("parameters_version", models.BigIntegerField(default=0)),
                (
                    "learned_through",
                    models.BigIntegerField(db_default=0, help_text="The last event's id."),
                ),
                ("next_learning_at", models.DateTimeField(null=True)),
                (
                    "prepared",
                    models.BooleanField(default=False, help_text="The first start has run."),
                ),
                ("tally_version", models.BigIntegerField(default=0)),
                (
                    "user_was_deleted",
                    models.BooleanField(db_default=False, help_text="Since the last tally."),
                ),
                ("next_tally_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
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
                ("checksum", models.BigIntegerField()),
                ("trend", models.BinaryField()),
                ("neighbours", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="DailyCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("strategy", models.CharField(max_length=50)),
                (
                    "measure",
                    models.CharField(
                        choices=[("pages", "Pages"), ("shown", "Shown"), ("opened", "Opened")],
                        max_length=10,
                    ),
                ),
                ("part", models.CharField(max_length=10)),
                ("count", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("day", "strategy", "measure", "part"), name="daily_count_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("strategy_a", models.CharField(max_length=50, verbose_name="strategy A")),
                ("strategy_b", models.CharField(max_length=50, verbose_name="strategy B")),
                (
                    "follow_days",
                    models.PositiveSmallIntegerField(
                        default=7,
                        help_text="A reader counts once this many days have passed since their first visit.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="days to follow each reader",
                    ),
                ),
                ("running", models.BooleanField(default=False, editable=False)),
                ("started_at", models.DateTimeField(editable=False, null=True)),
                ("stopped_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("running", True)),
                        fields=("running",),
                        name="one_experiment_runs",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.IntegerField(
                        help_text="In order of arrival, which balances the positions."
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=recommender.models.comparisons.new_token, max_length=40, unique=True
                    ),
                ),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="recommender.comparison",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("history_version", models.BigIntegerField(db_default=1)),
                ("fitted_version", models.BigIntegerField(db_default=0)),
                ("parameters", models.JSONField(null=True)),
                ("fitted_at", models.DateTimeField(null=True)),
                ("refit_due_at", models.DateTimeField(null=True)),
                ("last_event_at", models.DateTimeField(null=True)),
                ("error", models.TextField(db_default="")),
                ("tallied", models.BooleanField(db_default=False)),
            ],
            options={
                "verbose_name": "fitted model",
                "indexes": [
                    models.Index(
                        condition=models.Q(("refit_due_at__isnull", False)),
                        fields=["last_event_at"],
                        name="profile_to_refit",
                    ),
                    models.Index(
                        condition=models.Q(("tallied", False)),
                        fields=["user"],
                        name="profile_to_tally",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Preview",
            fields=[],
            options={
                "verbose_name": "feed preview",
                "verbose_name_plural": "feed preview",
                "proxy": True,
                "default_permissions": ("view",),
                "indexes": [],
                "constraints": [],
            },
            bases=("recommender.profile",),
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.SmallIntegerField()),
                ("browsing", models.CharField(max_length=20)),
                (
                    "history",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "list_a",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "list_b",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="recommender.comparison",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Replay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("requested_at", models.DateTimeField(auto_now_add=True)),
                ("pending", models.BooleanField(default=True)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("report", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "default_permissions": ("add",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("pending", True)),
                        fields=("pending",),
                        name="one_replay_pending",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("side", models.SmallIntegerField(help_text="0 for strategy A, 1 for B.")),
                ("entered_at", models.DateTimeField()),
                (
                    "experiment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="recommender.experiment",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.SmallIntegerField(help_text="0 is the day on which they entered.")),
                ("opens", models.IntegerField()),
                (
                    "subject",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="recommender.subject",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chose_a", models.BooleanField()),
                ("chose_first", models.BooleanField()),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="recommender.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="recommender.question"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("participant", "question"), name="answer_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="SavedItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("saved_at", models.DateTimeField(auto_now_add=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="catalog.item"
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
                "constraints": [
                    models.UniqueConstraint(fields=("user", "item"), name="saved_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="ServedPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("visit", models.CharField(max_length=32)),
                ("number", models.IntegerField()),
                ("strategy", models.CharField(max_length=50)),
                (
                    "experiment",
                    models.BigIntegerField(help_text="The one that chose the strategy.", null=True),
                ),
                ("options", models.TextField(help_text="All that the caller asked for, as JSON.")),
                (
                    "stamp",
                    models.TextField(
                        help_text="The versions of history and catalog that it was built on."
                    ),
                ),
                (
                    "items",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                ("novel_count", models.IntegerField()),
                ("blend", models.FloatField(verbose_name="λ")),
                ("page", models.BinaryField()),
                ("served_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["user", "id"], name="pages_of_user")],
                "constraints": [
                    models.UniqueConstraint(fields=("visit", "number"), name="page_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("experiment", "user"), name="subject_once"),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(fields=("subject", "day"), name="visit_once"),
        ),
    ]
