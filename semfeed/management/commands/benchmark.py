from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from semfeed.local.scratch import BENCHMARK_SETTINGS


class Command(BaseCommand):
    help = "Measure speed beside the peers, in a scratch site. Your own data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", help="such as pages or hsmm (default: all)")
        parser.add_argument("--catalog", type=Path, help="an items file (default: the sample)")
        parser.add_argument(
            "--items",
            type=int,
            nargs="+",
            default=[10_000, 100_000],
            metavar="N",
            help="catalog sizes, reached with perturbed copies (default: 10000 100000)",
        )
        parser.add_argument("--seconds", type=int, default=300, help="of load (default: 300)")

    def handle(self, *args: Any, parts: list[str], **options: Any) -> None:
        if settings.SETTINGS_MODULE != BENCHMARK_SETTINGS:
            raise CommandError("This would fill your own site. Use ./run benchmark.")
        from benchmarks import suite

        if unknown := set(parts) - set(suite.PARTS):
            raise CommandError(f"No part is called {unknown.pop()}. Use {', '.join(suite.PARTS)}.")
        if options["catalog"] and not options["catalog"].is_file():
            raise CommandError(f"There is no file {options['catalog']}.")
        suite.run(parts or suite.PARTS, options["catalog"], options["items"], options["seconds"])
