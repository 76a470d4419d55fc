import time
from argparse import ArgumentParser
from datetime import tzinfo
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.api_users import ensure_api_users
from accounts.models import User
from catalog.formats.records import FormatError, ZoneNeeded
from catalog.formats.takeout.history import History, read_history
from catalog.formats.values import exact_identifier
from catalog.uploads.histories import add_history
from recommender import refits
from recommender.management.importing import embed_everything, progress, time_zone


class Command(BaseCommand):
    help = "Load a YouTube watch history from Google Takeout: the zip, the HTML or the JSON."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--user", required=True, help="a site account's email, or else a user id as in the API"
        )
        parser.add_argument(
            "--timezone", type=time_zone, help="the reader's, for HTML that says IST, CST or BST"
        )

    def handle(self, *args: Any, file: Path, user: str, **options: Any) -> None:
        history = _read(file, options["timezone"])
        user_id, name = _find_user(user)
        with progress("Storing", total=len(history.watches)) as bar:
            report = add_history(history, user_id, bar.update)
        self.stdout.write(
            f"Watches of {name}: {report['added']:,} added, {report['unchanged']:,} unchanged, "
            f"{history.skipped.total():,} skipped. New private videos: {report['private']:,}."
        )
        for reason, count in report["skipped"]:
            self.stdout.write(f"  Skipped {reason}: {count:,}")
        embed_everything()
        refits.refit(user_id)
        if history.damage:
            raise CommandError(f"{file}: {history.damage} The rows before that are imported.")


def _read(file: Path, zone: tzinfo | None) -> History:
    try:
        with file.open("rb") as stream:
            return read_history(stream, now=time.time(), zone=zone)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from None
    except ZoneNeeded as error:
        raise CommandError(f"{file}: {error} Use --timezone, as in Europe/London.") from None
    except FormatError as error:
        raise CommandError(f"{file}: {error}") from None


def _find_user(given: str) -> tuple[int, str]:
    """The user, and words that show which kind was meant, since a mistyped email is an API id."""
    try:
        name = exact_identifier(given, "--user")
    except ValueError as error:
        raise CommandError(error) from None
    if not name:
        raise CommandError("--user is empty.")
    if account := User.objects.filter(email=name.lower()).first():
        return account.pk, f"the account {account.email}"
    return ensure_api_users([name])[name], f"the API user {name}"
