"""What a poll leaves behind: items, the source's state, and the time of its next poll."""

import logging
import random
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from accounts import sql
from catalog.fetch import FetchError
from catalog.formats.feeds.entries import one_line
from catalog.formats.records import FormatError
from catalog.models import Source
from catalog.outcome import Outcome
from catalog.sources import storing
from catalog.sources.downloads import Download, Refused

FIRST_RETRY_SECONDS = 120
LONGEST_RETRY_SECONDS = 6 * 3600
LONGEST_RETRY_AFTER = 7 * 24 * 3600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    source: Source
    items: Outcome = field(default_factory=Outcome)
    error: str = ""


def record(polled: Source, result: Download | Exception) -> Report:
    try:
        return _record(polled, result)
    except Exception as error:  # one feed that cannot be stored must not stop the others
        return _record(polled, error)


def _record(polled: Source, result: Download | Exception) -> Report:
    with sql.exclusive(storing.LOCK, wait=True), transaction.atomic():
        current = Source.objects.filter(pk=polled.pk, url=polled.url)
        source = current.select_for_update(no_key=True).first()
        if source is None:
            return Report(polled, error="It was deleted or given another address meanwhile.")
        source.claimed_until = None
        if isinstance(result, Exception):
            return _fail(source, result)
        if twin := Source.objects.filter(url=result.url).exclude(pk=source.pk).first():
            return _give_way(source, twin)
        return _succeed(source, result)


def _succeed(source: Source, result: Download) -> Report:
    source.url, source.etag, source.last_modified = result.url, result.etag, result.last_modified
    items = Outcome()
    if feed := result.feed:
        source.title = source.title or feed.title or urlsplit(source.url).hostname or ""
        source.site_url = feed.site_url
        items = storing.store_entries(source, feed.entries)
    source.last_success_at = timezone.now()
    source.last_error, source.last_error_at, source.failures = "", None, 0
    _save(source, wait=60 * source.poll_minutes)
    return Report(source, items)


def _fail(source: Source, error: Exception) -> Report:
    message = str(error)
    if not isinstance(error, FetchError | FormatError):
        log.error("Polling source %s failed", source.pk, exc_info=error)
        message = f"An unexpected {type(error).__name__}. The log has the details."
    wait: float = min(FIRST_RETRY_SECONDS * 2 ** min(source.failures, 20), LONGEST_RETRY_SECONDS)
    if isinstance(error, Refused):
        wait = max(wait, min(error.retry_seconds, LONGEST_RETRY_AFTER))
        if error.status == 410:
            source.active = False
            message += " Polling has stopped."
    source.last_error, source.last_error_at = one_line(message), timezone.now()
    source.failures += 1
    _save(source, wait)
    return Report(source, error=source.last_error)


def _give_way(source: Source, twin: Source) -> Report:
    """Its address leads to a feed that is a source already."""
    if not source.last_success_at:
        source.delete()
        return Report(twin)
    source.active = False
    return _fail(source, FetchError(f"It has moved to the source “{twin}”. Polling has stopped."))


def _save(source: Source, wait: float) -> None:
    # Sources that were added together drift apart.
    source.next_poll_at = timezone.now() + timedelta(seconds=wait * random.uniform(1, 1.1))
    source.save()
