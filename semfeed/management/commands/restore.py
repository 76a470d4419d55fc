from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError

from accounts.models import ServerKey, User
from catalog.models import Item, Source
from catalog.sample import KEY_PREFIX
from semfeed.backups import BackupError, restore


class Command(BaseCommand):
    help = "Bring back everything from a backup, into a site that is stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="discard what the site holds")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        own_items = Item.objects.exclude(key__startswith=KEY_PREFIX)
        held = (User.objects, ServerKey.objects, Source.objects, own_items)
        if not overwrite and any(rows.exists() for rows in held):
            raise CommandError(
                "This site holds data already. Set SEMFEED_HOME to a new folder, "
                "or add --overwrite to discard it."
            )
        try:
            restore(file)
        except BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from None
        call_command("migrate", interactive=False, verbosity=0)
        self.stdout.write(f"Restored {file}.")
