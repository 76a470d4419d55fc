from pathlib import Path
from typing import Any

from django.db import connection

from accounts import sql
from catalog.outcome import Outcome
from catalog.uploads.logs import add_log, read_log
from recommender import tallies
from recommender.management.importing import ImportCommand, progress


class Command(ImportCommand):
    help = "Load events from a file, creating the users that it names. Workers then fit them."
    noun = "Events"

    def load(self, file: Path, outcome: Outcome, **reading: Any) -> None:
        add_log(progress("Reading", read_log(file, **reading)), outcome)

    def finish(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE catalog_event, accounts_user, recommender_profile")
        with sql.exclusive(tallies.LOCK, wait=True):
            tallies.update_tallies()
