import sys
from argparse import ArgumentParser
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog import embed
from catalog.formats.records import FormatError
from catalog.formats.tables import bounded_lines
from recommender.indexing import space
from recommender.separation import MAX_TEXTS, separate


class Command(BaseCommand):
    help = "Print the lines of a file so that neighbours are as far apart in meaning as can be."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="one text a line, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        texts = _read(file)
        try:
            with embed.using(space.model_in_use()):
                order, _ = separate(embed.encode(texts))
        except embed.EncoderUnavailable as error:
            raise CommandError(error) from None
        for index in order:
            self.stdout.write(texts[index])


def _read(file: str) -> list[str]:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            lines = bounded_lines(TextIOWrapper(stream, "utf-8-sig"))
            texts = list(islice(filter(str.strip, lines), MAX_TEXTS + 1))
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except FormatError as error:
        raise CommandError(f"{file}: {error}") from None
    if len(texts) > MAX_TEXTS:
        raise CommandError(f"{file} has more texts than the limit of {MAX_TEXTS:,}.")
    return [text.removesuffix("\n") for text in texts]
