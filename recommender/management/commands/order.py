import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog import embed
from recommender.indexing import space
from recommender.separation import MAX_TEXTS, separate


class Command(BaseCommand):
    help = "Print the lines of a file so that neighbours are as far apart in meaning as can be."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="one text a line, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
            # Splitting bytes leaves alone the separators that Unicode allows within a line.
            lines = [line.decode("utf-8-sig") for line in content.splitlines()]
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        texts = [line for line in lines if line.strip()]
        if len(texts) > MAX_TEXTS:
            raise CommandError(f"{file} has {len(texts):,} texts, and the limit is {MAX_TEXTS:,}.")
        try:
            with embed.using(space.model_in_use()):
                order, _ = separate(embed.encode(texts))
        except embed.EncoderUnavailable as error:
            raise CommandError(error) from None
        for index in order:
            self.stdout.write(texts[index])
