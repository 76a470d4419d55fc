from collections.abc import Iterator

from catalog.models import Source
from catalog.sources.subscribing import export_opml
from recommender.management.exporting import ExportCommand


class Command(ExportCommand):
    help = "Write all sources as OPML, with a folder for each category."

    def pieces(self) -> Iterator[str]:
        yield export_opml(Source.objects.all()).decode()
