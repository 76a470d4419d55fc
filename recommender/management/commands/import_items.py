from pathlib import Path
from typing import Any

from catalog.formats.items import read_items
from catalog.ingest import upsert_items
from catalog.outcome import Outcome
from recommender.management.importing import ImportCommand, embed_everything, progress


class Command(ImportCommand):
    help = "Add or update items from a file. They can be served when this returns."
    noun = "Items"

    def load(self, file: Path, outcome: Outcome, **reading: Any) -> None:
        upsert_items(progress("Reading", read_items(file, **reading)), outcome)

    def finish(self) -> None:
        embed_everything()
