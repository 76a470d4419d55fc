"""The model-written catalog that a new site starts with."""

from pathlib import Path

from django.db.models import QuerySet

from catalog import ingest
from catalog.formats.items import read_items
from catalog.models import Category, Item
from catalog.outcome import Outcome

KEY_PREFIX = "sample:"


def sample_items() -> QuerySet[Item]:
    return Item.objects.filter(key__startswith=KEY_PREFIX, removed=False)


def load_sample() -> None:
    ingest.upsert_items(read_items(Path(__file__).with_name("items.csv")), Outcome())


def remove_sample() -> int:
    """Remove every sample item. Only those in someone's history leave a row behind."""
    samples = Item.objects.filter(key__startswith=KEY_PREFIX)
    categories = set(samples.values_list("category", flat=True))
    count = ingest.remove_items(sample_items())
    samples.filter(event=None).delete()
    Category.objects.filter(pk__in=categories, items=None).delete()
    return count
