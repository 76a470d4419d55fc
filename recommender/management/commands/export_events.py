from catalog.uploads.exports import export_events
from recommender.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write the log of events as CSV, which import_events reads back."
    pieces = staticmethod(export_events)
