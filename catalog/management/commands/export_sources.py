from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog.models import Source
from catalog.sources.subscribing import export_opml


class Command(BaseCommand):
    help = "Write all sources as OPML, with a folder for each category."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="default: standard output")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        opml = export_opml(Source.objects.all())
        if file is None:
            self.stdout.write(opml.decode())
            return
        try:
            file.write_bytes(opml)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
