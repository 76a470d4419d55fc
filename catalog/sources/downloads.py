"""From an address to a feed. Nothing here touches the database."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from http.client import responses
from threading import Semaphore

from catalog.fetch import MAX_BYTES, MAX_SECONDS, FetchError, Response, TooLarge, fetch
from catalog.formats.feeds.addresses import YOUTUBE, feed_address
from catalog.formats.feeds.dates import feed_time
from catalog.formats.feeds.documents import NotAFeed, read_feed
from catalog.formats.feeds.entries import Feed
from catalog.formats.feeds.pages import FEED_TYPES, advertised_feeds
from catalog.formats.records import FormatError
from catalog.models import Source

ACCEPT = ", ".join([*FEED_TYPES, "application/xml;q=0.9", "*/*;q=0.8"])
ADVERTISED_TRIED = 3
_parsing = Semaphore(3)  # a parsed feed takes several times its size in memory


class Refused(FetchError):
    def __init__(self, response: Response) -> None:
        status = f"{response.status} {responses.get(response.status, '')}".strip()
        super().__init__(f"The server answered {status}.")
        self.status = response.status
        self.retry_seconds = _seconds_until(response.headers.get("Retry-After", ""))


@dataclass(frozen=True)
class Download:
    url: str  # to ask from now on
    feed: Feed | None  # None if it has not changed
    etag: str
    last_modified: str


def download(
    source: Source, *, seconds: float = MAX_SECONDS, max_bytes: int = MAX_BYTES
) -> Download:
    """Raises FetchError or FormatError.

    Only a source that never worked may be a page that advertises its feed. Later on, a page in
    a feed's place is an error page, or a domain that has changed hands.
    """
    end = time.monotonic() + seconds
    response = _get(source, seconds, max_bytes)
    try:
        return _read(source, response)
    except NotAFeed:
        if source.last_success_at:
            raise
    problem = "There is no feed at this address, and the page advertises none."
    if source.url.startswith(YOUTUBE):
        problem += " Try the channel's address that has /channel/UC in it."
    for address in advertised_feeds(response.body, response.url)[:ADVERTISED_TRIED]:
        candidate = Source(url=address)
        try:
            return _read(candidate, _get(candidate, max(end - time.monotonic(), 1), max_bytes))
        except TooLarge:
            raise
        except (FetchError, FormatError) as error:
            problem = f"The page advertises a feed that cannot be read. {error}"
    raise NotAFeed(problem)


def _get(source: Source, seconds: float, max_bytes: int) -> Response:
    headers = {
        "Accept": ACCEPT,
        "If-None-Match": source.etag,
        "If-Modified-Since": source.last_modified,
        # In Europe, a channel's page is behind a question about cookies until this answers it.
        "Cookie": "SOCS=CAI" if source.url.startswith(f"{YOUTUBE}/") else "",
    }
    sent = {name: value for name, value in headers.items() if value}
    return fetch(source.url, headers=sent, seconds=seconds, max_bytes=max_bytes)


def _read(source: Source, response: Response) -> Download:
    url = source.url
    with suppress(ValueError):
        url = feed_address(response.permanent_url)
    if response.status == 304 and (source.etag or source.last_modified):
        return Download(url, None, source.etag, source.last_modified)
    if not 200 <= response.status < 300:
        raise Refused(response)
    header = Message()
    header["Content-Type"] = _header(response, "Content-Type")
    with _parsing:
        feed = read_feed(response.body, response.url, header.get_content_charset())
    return Download(url, feed, _header(response, "ETag"), _header(response, "Last-Modified"))


def _header(response: Response, name: str) -> str:
    """Its value, if that can be stored and sent back."""
    value = response.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) < 1000 else ""


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    date = feed_time(retry_after)
    return (date - datetime.now(UTC)).total_seconds() if date else 0
