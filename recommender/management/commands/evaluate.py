import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from catalog import embed
from catalog.formats.events import read_events
from catalog.formats.items import read_items
from catalog.formats.records import FormatError, RowError
from recommender.engine.arrays import Vectors
from recommender.evaluation import html_report
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.evaluate import QUERIES, TooLittleData, evaluate
from recommender.replays import EVALUATED_EVENTS
from recommender.store.datasets import load_dataset

Record = TypeVar("Record")
ERRORS_SHOWN = 10
TEXTS_PER_STEP = 2048


class Stages:
    """A progress bar for each stage in turn."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self.close()
            interval = 0.2 if sys.stderr.isatty() else 10
            self._stage, self._bar = stage, tqdm(desc=stage, total=total, mininterval=interval)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._stage = self._bar = None


class Command(BaseCommand):
    help = "Replay a log through the pipeline that serves pages, and compare the strategies."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", nargs="?", type=Path, help="with items.csv and events.csv (default: the site)"
        )
        parser.add_argument("--report", type=Path, default=Path("evaluation.html"), metavar="FILE")
        parser.add_argument("--pages", type=Path, metavar="FILE", help="each page, as JSON lines")
        parser.add_argument("--queries", type=int, default=QUERIES, metavar="N")
        parser.add_argument("--seed", type=int, default=0, metavar="N")

    def handle(self, *args: Any, folder: Path | None, **options: Any) -> None:
        if options["queries"] < 1 or options["seed"] < 0:
            raise CommandError("--queries must be 1 or more, and --seed 0 or more.")
        for path in filter(None, (options["report"], options["pages"])):
            if path.is_dir() or not path.parent.is_dir():
                raise CommandError(f"Cannot write {path}: name a file in a folder that exists.")
        self._stages = Stages()
        try:
            dataset = self._read(folder) if folder else load_dataset(EVALUATED_EVENTS)
            report = evaluate(
                dataset, progress=self._stages, queries=options["queries"], seed=options["seed"]
            )
        except (TooLittleData, embed.EncoderUnavailable) as error:
            raise CommandError(error) from None
        finally:
            self._stages.close()
        self.stdout.write(report.text())
        try:
            if options["pages"]:
                with options["pages"].open("w", encoding="utf-8") as stream:
                    report.write_pages(stream)
            options["report"].write_text(html_report.render(report), encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename}: {error.strerror}.") from None
        self.stdout.write(f"\nThe report with plots is in {options['report']}.")

    def _read(self, folder: Path) -> Dataset:
        items, events = folder / "items.csv", folder / "events.csv"
        return Dataset.from_records(
            list(self._good(items, read_items(items))),
            list(self._good(events, read_events(events, now=time.time()))),
            self._encode,
        )

    def _good(self, file: Path, rows: Iterable[Record | RowError]) -> Iterator[Record]:
        skipped = 0
        try:
            for row in rows:
                if not isinstance(row, RowError):
                    yield row
                elif (skipped := skipped + 1) <= ERRORS_SHOWN:
                    self.stderr.write(f"{file}, line {row.row}: {row.message}")
        except FormatError as error:
            raise CommandError(f"{file}: {error}") from None
        if skipped:
            self.stderr.write(f"{file}: {skipped:,} rows are left out.")

    def _encode(self, texts: Sequence[str]) -> Vectors:
        parts = []
        for start in range(0, len(texts) + 1, TEXTS_PER_STEP):
            self._stages("Embedding", start, len(texts))
            parts.append(embed.encode(texts[start : start + TEXTS_PER_STEP]))
        self._stages("Embedding", len(texts), len(texts))
        self._stages.close()
        return np.concatenate(parts)
