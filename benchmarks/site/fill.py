"""The scratch site's catalog and readers."""

import time
from pathlib import Path
from uuid import uuid4

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from catalog import embed, ingest
from catalog.events import add_events
from catalog.formats.events import parse_events
from catalog.formats.items import read_items
from catalog.formats.records import EventRecord
from catalog.models import CatalogVersion, Embedding, Event, Item
from catalog.outcome import Outcome
from catalog.sample import load_sample
from recommender import indexing, tallies
from recommender.models import Profile, SiteState
from recommender.store.catalog import describe
from recommender.store.packing import vector_text

# A copy's cosine to its original is about 0.7, as between articles on one subject.
NOISE = 1.0
CROWD_EVENTS = 10


def fill_catalog(file: Path | None) -> None:
    if file:
        ingest.upsert_items(read_items(file), Outcome())
    else:
        load_sample()
    indexing.embed_waiting()


def real_items() -> QuerySet[Item]:
    return Item.objects.exclude(key__regex="^(copy|import)-")


def grow_catalog(size: int) -> None:
    """Top it up with copies of the real items, whose vectors are perturbed."""
    if (missing := size - Item.objects.count()) > 0:
        real = describe(list(real_items().values_list("pk", flat=True)))
        _add_copies(real.ids, real.vectors, missing)


def touch_catalog() -> None:
    """Make every process forget what it remembers of the catalog."""
    CatalogVersion.objects.update(token=uuid4())


def add_crowd(readers: int) -> None:
    """Simulated light readers, over the last month, who favour a few items heavily."""
    rng = np.random.default_rng(0)
    keys = list(Item.objects.order_by("shuffle").values_list("key", flat=True))
    count = readers * CROWD_EVENTS
    items = (len(keys) * rng.random(count) ** 3).astype(int).tolist()
    starts = time.time() - rng.uniform(2, 30, readers) * 86400
    times = (starts[:, None] + 200 * np.arange(CROWD_EVENTS)).ravel().tolist()
    events = (
        EventRecord(row, f"crowd-{row // CROWD_EVENTS}", keys[items[row]], times[row], "watch")
        for row in range(count)
    )
    add_events(events, Outcome())


def add_readers(prefix: str, readers: int, events: int) -> list[str]:
    """Simulated readers, who take runs of items from a few favourite categories."""
    rng = np.random.default_rng(events)
    by_category: dict[int, list[str]] = {}
    for key, category in Item.objects.values_list("key", "category"):
        by_category.setdefault(category, []).append(key)
    shelves = list(by_category.values())
    names = [f"{prefix}-{number}" for number in range(readers)]
    for name in names:
        liking = rng.dirichlet(np.full(len(shelves), 0.3))
        visited = rng.choice(len(shelves), events, p=liking).repeat(5)[:events]
        gaps = np.where(rng.random(events) < 0.1, 36_000, 120) * rng.lognormal(size=events)
        times = time.time() - np.cumsum(gaps * min(1, 5000 / events))[::-1]
        keys = [shelves[shelf][rng.integers(len(shelves[shelf]))] for shelf in visited]
        rows = [
            {"user": name, "item": key, "timestamp": moment}
            for key, moment in zip(keys, times.tolist(), strict=True)
        ]
        add_events(parse_events(rows, time.time()), Outcome())
    return names


def settle() -> None:
    """Leave the workers and autovacuum nothing to catch up on. Most users stay unfitted."""
    tallies.update_tallies()
    Profile.objects.update(refit_due_at=None)
    SiteState.objects.update(learned_through=Event.objects.latest("id").pk)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _add_copies(ids: np.ndarray, vectors: np.ndarray, count: int) -> None:
    rng = np.random.default_rng(0)
    fields = [field for field in Item._meta.fields if not getattr(field, "generated", False)]
    columns = ", ".join(str(field.column) for field in fields if field.name not in ("id", "key"))
    words = dict(Embedding.objects.filter(item__in=real_items()).values_list("item", "words"))
    with connection.schema_editor() as schema, connection.cursor() as cursor:
        for index in Embedding._meta.indexes:
            schema.remove_index(Embedding, index)  # building it afterwards is many times faster
        rows = np.arange(count) % len(ids)
        cursor.execute(
            f"""INSERT INTO catalog_item (key, {columns})
                SELECT 'copy-' || gen_random_uuid(), {columns}
                FROM unnest(%s::int8[]) WITH ORDINALITY AS copy (id, place)
                JOIN catalog_item USING (id) ORDER BY place RETURNING id""",
            [ids[rows].tolist()],
        )
        copies = [pk for (pk,) in cursor.fetchall()]
        with cursor.copy(
            "COPY catalog_embedding (item_id, vector, model, words) FROM STDIN"
        ) as copy:
            for pk, row in zip(copies, rows, strict=True):
                vector = vectors[row] + rng.normal(
                    0, NOISE / embed.DIMENSIONS**0.5, embed.DIMENSIONS
                )
                unit = (vector / np.linalg.norm(vector)).astype(np.float32)
                copy.write_row((pk, vector_text(unit), embed.MODEL, words[ids[row]]))
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # no index is built with checks pending
        for index in Embedding._meta.indexes:
            schema.add_index(Embedding, index)
    touch_catalog()
