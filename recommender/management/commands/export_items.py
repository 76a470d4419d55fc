from catalog.uploads.exports import export_items
from recommender.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the catalog as CSV, which import_items reads back."
    pieces = staticmethod(export_items)
