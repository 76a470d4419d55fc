"""Previewing and importing an uploaded file of items or events."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from catalog.batches import good_batches
from catalog.formats.events import read_events
from catalog.formats.items import read_items
from catalog.formats.records import EventRecord, FormatError, ItemRecord, RowError
from catalog.formats.times import ASK_FOR_ORDER
from catalog.ingest import upsert_items
from catalog.models import Item
from catalog.models.uploads import Upload
from catalog.outcome import Outcome
from catalog.uploads.logs import add_log

STEP = 2000  # rows between two reports of progress
ROWS_SHOWN = 10
MAX_BAD_ROWS = 50_000
MAX_WARNINGS = 1000

Progress = Callable[[int], object]
Report = dict[str, Any]


def preview(upload: Upload, file: Path, progress: Progress, report: Report) -> None:
    """Reads the whole file, and writes nothing. A FormatError leaves `report` filled so far."""
    errors: list[RowError] = []
    report |= {"good": 0, "known": 0, "sample": []}
    try:
        for batch in good_batches(_rows(upload, file, progress), STEP, errors):
            report["good"] += len(batch)
            if upload.kind == Upload.Kind.ITEMS:
                keys = [record.id for record in batch]
                report["known"] += Item.objects.filter(key__in=keys, removed=False).count()
            report["sample"] = report["sample"] or list(map(_cells, batch[:ROWS_SHOWN]))
    finally:
        report["unclear_dates"] = sum(ASK_FOR_ORDER in error.message for error in errors)
        report["errors"] = _listed(errors)


def load(upload: Upload, file: Path, progress: Progress, report: Report) -> None:
    outcome = Outcome()

    def step(count: int) -> None:
        del outcome.warnings[MAX_WARNINGS:]  # every row of a log may have one
        progress(count)

    store = upsert_items if upload.kind == Upload.Kind.ITEMS else add_log
    try:
        store(_rows(upload, file, step), outcome)
    finally:
        report |= {name: getattr(outcome, name) for name in ("added", "updated", "unchanged")}
        report["errors"] = _listed(outcome.errors)
        report["warnings"] = _listed(outcome.warnings[:MAX_WARNINGS])


def _rows(upload: Upload, file: Path, progress: Progress) -> Iterator[Any]:
    order, zone = upload.date_order or None, ZoneInfo(upload.timezone or "UTC")
    rows: Iterable[object] = (
        read_items(file, date_order=order, timezone=zone)
        if upload.kind == Upload.Kind.ITEMS
        else read_events(file, now=time.time(), date_order=order, timezone=zone)
    )
    bad = 0
    for count, row in enumerate(rows, 1):
        if isinstance(row, RowError) and (bad := bad + 1) > MAX_BAD_ROWS:
            raise FormatError(
                f"Reading stopped at line {row.row}, after {MAX_BAD_ROWS:,} bad rows."
            )
        yield row
        if count % STEP == 0:
            progress(STEP)


def _cells(record: ItemRecord | EventRecord) -> list[str]:
    if isinstance(record, EventRecord):
        return [
            record.user,
            record.item,
            _day(datetime.fromtimestamp(record.time, UTC)),
            record.type,
        ]
    texts = (record.title, record.description, record.category, " | ".join(record.tags or ()))
    return [record.id, *((text or "")[:200] for text in texts), _day(record.published_at)]


def _day(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%B %Y, %H:%M} UTC" if moment else ""


def _listed(errors: list[RowError]) -> list[tuple[int, str]]:
    return sorted((e.row, e.message.replace(ASK_FOR_ORDER, "choose which")) for e in errors)
