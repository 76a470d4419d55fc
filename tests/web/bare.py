"""Adding items as files, feeds and histories do."""

from catalog import ingest
from catalog.formats.records import ItemRecord
from catalog.models import Item, Source
from catalog.outcome import Outcome
from recommender import indexing


def record(key, title, **columns):
    """Every label is given, if only as an empty cell."""
    given = frozenset({"category", "tags", "language", *columns})
    return ItemRecord(key, title, given=given, **columns)


def add(*records, feed=None, owner=None, embed=True):
    outcome = Outcome()
    source = feed and Source.objects.get_or_create(url=f"https://{feed}.example/", title=feed)[0].pk
    ingest.upsert_items(records, outcome, source_id=source, owner_id=owner and owner.pk)
    if embed:
        indexing.embed_waiting()
    return outcome


def item(key):
    return Item.with_private.get(key=key)


def edit(key, **values):
    edited = item(key)
    for name, value in values.items():
        setattr(edited, name, value)
    ingest.save_item(edited, list(values))
