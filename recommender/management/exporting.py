"""What the export commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError


class ExportCommand(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="default: standard output")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if file is None or str(file) == "-":
            sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
            for piece in self.pieces():
                self.stdout.write(piece, ending="")
            return
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not an ordinary file.")
        try:
            # An export that fails halfway leaves an earlier one as it was.
            with TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder) / file.name
                with draft.open("w", encoding="utf-8", newline="") as stream:
                    stream.writelines(self.pieces())
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None

    def pieces(self) -> Iterator[str]:
        raise NotImplementedError
