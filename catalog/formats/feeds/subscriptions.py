"""Lists of feeds: OPML in and out, and the subscriptions.csv of Google Takeout."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from catalog.formats.feeds.addresses import CHANNEL_ID, channel_feed, feed_address
from catalog.formats.feeds.entries import one_line
from catalog.formats.feeds.markup import Element, parse_xml, storable
from catalog.formats.items import MAX_CATEGORY
from catalog.formats.records import FormatError, RowError
from catalog.formats.zips import ZIP_START

MAX_BYTES = 10 * 2**20
MAX_ROWS = 10_000
MAX_ATTRIBUTES = 100  # lxml searches them all for each one that is read
# Where feed readers and podcast players put what their user has not sorted.
NO_FOLDERS = {
    *("all", "feeds", "podcasts", "subscriptions", "youtube subscriptions", "my feeds"),
    *("default", "root", "uncategorized", "uncategorised", "unsorted"),
}

_CHANNEL = re.compile(rf"(?:\S{{0,20}}youtube\.com/channel/)?({CHANNEL_ID})/?")
_SEPARATOR = re.compile(rf'{CHANNEL_ID}/?"? *([,;\t|])|([,;\t|]) *"?{CHANNEL_ID}')


@dataclass(frozen=True, slots=True)
class Subscription:
    url: str
    title: str = ""
    folder: str = ""
    site_url: str = ""  # written, but not read: the feed itself says


def read_subscriptions(data: bytes) -> list[Subscription | RowError]:
    """Raises FormatError if the file is neither kind of list."""
    if len(data) > MAX_BYTES:
        raise FormatError(f"The file is larger than {MAX_BYTES // 2**20} MB.")
    if data.startswith(ZIP_START):
        raise FormatError("This is a zip or a workbook. Give the OPML or CSV file itself.")
    text = data.decode(json.detect_encoding(data), errors="replace")
    found = _outlines(data) if text.lstrip().startswith("<") else _channels(text)
    rows = list(islice(found, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise FormatError(f"The file lists more than {MAX_ROWS:,} feeds.")
    if not rows:
        raise FormatError("The file lists no feeds. Give OPML, or Takeout's subscriptions.csv.")
    return rows


def write_opml(subscriptions: Iterable[Subscription]) -> bytes:
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "semfeed sources"
    folders = {"": etree.SubElement(root, "body")}
    for feed in subscriptions:
        if feed.folder not in folders:
            folders[feed.folder] = _add_outline(folders[""], text=feed.folder)
        _add_outline(
            folders[feed.folder],
            type="rss",
            text=feed.title or feed.url,
            title=feed.title,
            xmlUrl=feed.url,
            htmlUrl=feed.site_url,
        )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add_outline(parent: Element, **values: str) -> Element:
    return etree.SubElement(parent, "outline", {k: storable(v) for k, v in values.items() if v})


def _outlines(data: bytes) -> Iterator[Subscription | RowError]:
    folders: dict[Element, str] = {}
    for outline in parse_xml(data).iter("*"):
        values = {n.lower(): outline.get(n) for n in islice(outline.attrib, MAX_ATTRIBUTES)}
        title = one_line(values.get("text", "")) or one_line(values.get("title", ""))
        folder = folders.get(outline.getparent(), "")
        if len(outline):
            is_folder = title and title.lower() not in NO_FOLDERS and not values.get("xmlurl")
            folders[outline] = title[:MAX_CATEGORY].strip() if is_folder else folder
        address = values.get("xmlurl") or values.get("url", "")
        if address or (values.get("type", "").lower() in ("rss", "atom") and not len(outline)):
            try:
                yield Subscription(feed_address(address), "" if title == address else title, folder)
            except ValueError as error:
                yield RowError(outline.sourceline, str(error))


def _channels(text: str) -> Iterator[Subscription | RowError]:
    """The header is translated, so a row is known by the channel id in it."""
    if text.count("\n") + text.count("\r") > 10 * MAX_ROWS:
        raise FormatError(f"The file has more than {10 * MAX_ROWS:,} lines.")
    first = _SEPARATOR.search(text)
    separator = (first[1] or first[2]) if first else ","
    header: set[tuple[str, ...]] = set()
    started = False
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
        cells = tuple(filter(None, map(one_line, row)))
        channels = [found[1] for cell in cells if (found := _CHANNEL.fullmatch(cell))]
        if channels:
            started = True
            # A name that was not saved as Unicode is left for the feed to give.
            names = [cell for cell in cells if not (_CHANNEL.fullmatch(cell) or "\ufffd" in cell)]
            yield Subscription(channel_feed(channels[0]), names[0] if names else "")
        elif not started and "youtube.com/channel" not in line:
            header.add(cells)
        elif any(map(str.isalnum, line)) and cells not in header:
            yield RowError(number, "There is no channel id (UC and 22 more characters)")
