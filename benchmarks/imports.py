"""Imports from files: events beside a bare COPY, items beside the encoder alone, and growth."""

import csv
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from django.db import connection

from accounts.api_users import ensure_api_users
from benchmarks.timing import Comparison
from catalog import embed
from catalog.formats.items import read_items
from catalog.formats.tags import join_tags
from catalog.ingest import upsert_items
from catalog.models import Item
from catalog.outcome import Outcome
from catalog.uploads.logs import add_log, read_log
from recommender import indexing

EVENTS, ITEMS = 200_000, 5000
EVENTS_A_USER = 200
EVENTS_A_SECOND = 30_000
ENCODER_SHARE = 0.8
GROWTH = 12  # the most that ten times the input may cost


def compare(events: int = EVENTS, items: int = ITEMS) -> list[Comparison]:
    """Leaves its simulated events and items in the scratch site, so it should run last."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        return [*compare_events(file, events), *compare_items(file, items)]


def compare_events(file: Path, count: int) -> list[Comparison]:
    few, many = _import_events(file, count // 10), _import_events(file, count)
    work, rate = f"import {count:,} events", f"{count / many:,.0f} a second"
    return [
        Comparison(work, f"{EVENTS_A_SECOND:,} a second", many, count / EVENTS_A_SECOND, 1, rate),
        Comparison(work, "bare COPY", many, _copy_events(count), 0.25),
        _growth(work, few, many),
    ]


def compare_items(file: Path, count: int) -> list[Comparison]:
    _import_items(file, 50)  # loads the models
    few, *_ = _import_items(file, count // 10)
    many, encoding, overlapped = _import_items(file, count)
    work = f"import {count:,} items"
    note = f"while it ran, {overlapped / many:.0%} of the time also went on database writes"
    return [
        Comparison(work, "its time in the encoder", many, encoding, ENCODER_SHARE, note),
        _growth(work, few, many),
    ]


def _growth(work: str, few: float, many: float) -> Comparison:
    note = f"{many / few:.1f} times the time"
    return Comparison(work, f"{GROWTH} imports of a tenth", many, GROWTH * few, 1, note)


def _events(prefix: str, count: int) -> list[tuple[str, str, str]]:
    """In time order, with a few items far more popular than the rest."""
    rng = np.random.default_rng(count)
    keys = list(Item.objects.values_list("key", flat=True))
    users = rng.integers(max(1, count // EVENTS_A_USER), size=count).tolist()
    items = (len(keys) * rng.random(count) ** 3).astype(int).tolist()
    start = int(time.time()) - 10 * count
    return [
        (f"{prefix}-{user}", keys[item], datetime.fromtimestamp(start + 10 * n, UTC).isoformat())
        for n, (user, item) in enumerate(zip(users, items, strict=True))
    ]


def _import_events(file: Path, count: int) -> float:
    _write(file, ("user", "item", "timestamp"), _events(f"file-{count}", count))
    outcome, started = Outcome(), time.perf_counter()
    add_log(read_log(file), outcome)
    assert outcome.added == count
    return time.perf_counter() - started


def _copy_events(count: int) -> float:
    """The floor: rows that are checked, resolved to ids and formatted beforehand."""
    events = _events("copy", count)
    users = ensure_api_users({user for user, _, _ in events})
    items = dict(Item.objects.values_list("key", "pk"))
    data = "".join(f"{users[user]}\t{items[item]}\t{at}\t1\n" for user, item, at in events)
    started = time.perf_counter()
    statement = "COPY catalog_event (user_id, item_id, timestamp, type) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        copy.write(data)
    return time.perf_counter() - started


def _import_items(file: Path, count: int) -> tuple[float, float, float]:
    """Seconds in all, in the encoder, and in the encoder while a batch was being saved."""
    _write(file, ("id", "title", "description", "category", "tags"), _items(count))
    with _spans(embed, "_encode_into") as encoding, _spans(indexing, "save") as saving:
        outcome, started = Outcome(), time.perf_counter()
        upsert_items(read_items(file), outcome)
        indexing.embed_waiting()
        seconds = time.perf_counter() - started
    assert outcome.added == count
    both = sum(max(0, min(b, d) - max(a, c)) for a, b in encoding for c, d in saving)
    return seconds, sum(end - start for start, end in encoding), both


def _items(count: int) -> Iterator[tuple[str, ...]]:
    """The catalog's own texts, each with another item's title, so that no two are alike."""
    real = Item.objects.exclude(key__regex="^(copy|import)-").order_by("shuffle")
    rows = list(real.select_related("category")[:count])
    for n, other in enumerate(np.random.default_rng(count).integers(len(rows), size=count)):
        item = rows[n % len(rows)]
        category = "" if item.category_is_automatic else item.category.name
        tags = "" if item.tags_are_automatic else join_tags(item.tags)
        yield f"import-{count}-{n}", rows[other].title, item.description, category, tags


@contextmanager
def _spans(module: object, name: str) -> Iterator[list[tuple[float, float]]]:
    """When each call of a function began and ended."""
    spans, function = [], getattr(module, name)

    def timed(*args: Any) -> None:
        started = time.perf_counter()
        function(*args)
        spans.append((started, time.perf_counter()))

    with patch.object(module, name, timed):
        yield spans


def _write(file: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
