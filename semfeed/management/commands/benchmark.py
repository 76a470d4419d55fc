import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

SCRATCH_SETTINGS = "benchmarks.site.settings"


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
        if not (settings.ROOT / "benchmarks").is_dir():
            raise CommandError("The benchmarks are not installed. Run them in a clone of semfeed.")
        if settings.SETTINGS_MODULE != SCRATCH_SETTINGS:
            sys.exit(_again_in_a_scratch_site())
        from benchmarks import suite

        if unknown := set(parts) - set(suite.PARTS):
            raise CommandError(f"No part is called {unknown.pop()}. Use {', '.join(suite.PARTS)}.")
        if options["catalog"] and not options["catalog"].is_file():
            raise CommandError(f"There is no file {options['catalog']}.")
        suite.run(parts or suite.PARTS, options["catalog"], options["items"], options["seconds"])


def _again_in_a_scratch_site() -> int:
    ours = ("SEMFEED_", "DATABASE_URL", "REDIS_URL")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory(prefix="semfeed-benchmark-") as home:
        env |= {
            "SEMFEED_HOME": home,
            "DJANGO_SETTINGS_MODULE": SCRATCH_SETTINGS,
            "PYTHONPATH": str(settings.ROOT),
            "OPENBLAS_NUM_THREADS": "1",  # as in a site's own processes
        }
        return subprocess.call([sys.executable, "-P", "-m", "semfeed", *sys.argv[1:]], env=env)
