from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.keys import create_server_key


class Command(BaseCommand):
    help = "Print a new server key. It is stored hashed, so it cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for, as the admin will show it")
        parser.add_argument("--read-only", action="store_true", help="it may read but not change")

    def handle(self, *args: Any, name: str, read_only: bool, **options: Any) -> None:
        if not 0 < len(name.strip()) <= 200:
            raise CommandError("A key's name needs 1 to 200 characters.")
        self.stdout.write(create_server_key(name.strip(), read_only=read_only))
