"""What the import commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from accounts import sql
from catalog import embed
from catalog.formats.records import FormatError
from catalog.formats.times import DATE_ORDERS
from catalog.outcome import Outcome
from recommender import indexing
from recommender.indexing import categorising

ERRORS_SHOWN = 100
Row = TypeVar("Row")


class ImportCommand(BaseCommand):
    requires_system_checks = []
    noun: str

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024"
        )
        parser.add_argument(
            "--timezone", type=time_zone, default=UTC, help="of times that name none (default UTC)"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        outcome, failure = Outcome(), None
        try:
            self.load(file, outcome, date_order=options["date_order"], timezone=options["timezone"])
        except FormatError as error:
            failure = f"{file}: {error}"
        self._report(file, outcome, options["verbosity"])
        if outcome.accepted:
            self.finish()
        if failure or (outcome.errors and not outcome.accepted):
            raise CommandError(failure or f"{file}: no row could be imported.")

    def load(self, file: Path, outcome: Outcome, **reading: Any) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    def _report(self, file: Path, outcome: Outcome, verbosity: int) -> None:
        errors = sorted(outcome.errors + outcome.warnings, key=lambda error: error.row)
        shown = errors if verbosity > 1 else errors[:ERRORS_SHOWN]
        for error in shown:
            self.stderr.write(f"{file}, line {error.row}: {error.message}")
        if len(errors) > len(shown):
            self.stderr.write(f"... and {len(errors) - len(shown):,} more. `-v 2` lists them all.")
        self.stdout.write(
            f"{self.noun}: {outcome.added:,} added, {outcome.updated:,} updated, "
            f"{outcome.unchanged:,} unchanged, {len(outcome.errors):,} skipped."
        )


def time_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ArgumentTypeError(f"{name!r} is not a time zone such as Europe/Berlin") from None


def progress(action: str, rows: Iterable[Row] | None = None, total: int | None = None) -> Any:
    """A bar on a terminal, and an occasional line in a log."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(rows, action, total, unit=" rows", delay=1, mininterval=interval)


def embed_everything() -> None:
    """Embed in this process, so that it works whether or not workers are up."""
    with (
        sql.exclusive(indexing.LOCK, wait=True),
        progress("Embedding", total=indexing.waiting()) as bar,
    ):
        try:
            categorising.reconsider()  # a file may bring categories and no new text
            indexing.embed_waiting(bar.update)
        except embed.EncoderUnavailable as error:
            raise CommandError(error) from None
