"""Polls many sources at once.

Each download waits in a thread of its own, which has no database connection and is none of
Celery's. So slow servers hold up neither other sources nor other tasks.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from queue import Empty, SimpleQueue
from threading import Thread

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.models import Source
from catalog.sources.downloads import Download, download
from catalog.sources.results import Report, record

AT_ONCE = 32
CLAIM = timedelta(minutes=3)  # after which a poll whose worker died is made again


class Poller:
    """For one thread at a time."""

    def __init__(self) -> None:
        self.running = 0
        self._results: SimpleQueue[tuple[Source, Download | Exception]] = SimpleQueue()

    def tick(self, patience: float = 0.2) -> None:
        """Start what is due, and store what has come. Slow downloads are left to a later tick."""
        for source in _claim_due(AT_ONCE - self.running):
            self._start(source)
        with suppress(Empty):
            while self.running:
                self._finish_one(patience)

    def poll(self, sources: Iterable[Source]) -> Iterator[Report]:
        """Poll these, due or not, and report on each as it ends."""
        for source in sources:
            if self.running == AT_ONCE:
                yield self._finish_one()
            self._start(source)
        while self.running:
            yield self._finish_one()

    def _start(self, source: Source) -> None:
        Thread(target=self._download, args=[source], daemon=True).start()
        self.running += 1

    def _download(self, source: Source) -> None:
        try:
            self._results.put((source, download(source)))
        except Exception as error:
            self._results.put((source, error))

    def _finish_one(self, patience: float | None = None) -> Report:
        source, result = self._results.get(timeout=patience)
        self.running -= 1
        return record(source, result)


def claim(sources: QuerySet[Source]) -> None:
    """Keep workers off these for a while."""
    sources.update(claimed_until=timezone.now() + CLAIM)


@transaction.atomic
def _claim_due(count: int) -> list[Source]:
    now = timezone.now()
    due = Source.objects.filter(active=True, next_poll_at__lte=now).exclude(claimed_until__gt=now)
    # Those that work come first, so that a crowd of dead servers cannot keep them waiting.
    first = due.order_by("failures", "next_poll_at").select_for_update(
        skip_locked=True, no_key=True
    )
    sources = list(first[:count])
    claim(Source.objects.filter(pk__in=[source.pk for source in sources]))
    return sources
