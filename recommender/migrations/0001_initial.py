import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalog", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("strategy_a", models.CharField(max_length=50)),
                ("strategy_b", models.CharField(max_length=50)),
                ("running", models.BooleanField(default=False)),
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
    ]
