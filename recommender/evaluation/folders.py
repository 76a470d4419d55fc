"""Reading a dataset from a folder with items.csv and events.csv."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from catalog.formats.events import read_events
from catalog.formats.items import read_items
from catalog.formats.records import RowError
from recommender.engine.arrays import Vectors
from recommender.evaluation.dataset import Dataset

Record = TypeVar("Record")


def read_folder(folder: Path, encode: Callable[[list[str]], Vectors], now: float) -> Dataset:
    """Rows with errors are left out. A folder with no events.csv is a site with no readers."""
    items, events = folder / "items.csv", folder / "events.csv"
    return Dataset.from_records(
        _valid(read_items(items)),
        _valid(read_events(events, now=now)) if events.exists() else [],
        encode,
    )


def _valid(rows: Iterable[Record | RowError]) -> list[Record]:
    return [row for row in rows if not isinstance(row, RowError)]
