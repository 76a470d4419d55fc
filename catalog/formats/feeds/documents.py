"""Tells a feed from the other things that an address may give."""

import codecs
import re
from contextlib import suppress

from lxml import etree

from catalog.formats.feeds.addresses import YOUTUBE_FEEDS, feed_address, web_link
from catalog.formats.feeds.entries import Feed
from catalog.formats.feeds.json_feed import read_json_feed
from catalog.formats.feeds.markup import check_parts, parse_xml
from catalog.formats.feeds.xml_feed import read_xml_feed
from catalog.formats.records import FormatError

FEED_TYPES = [f"application/{kind}" for kind in ("atom+xml", "rss+xml", "feed+json", "rdf+xml")]
_ROOT = re.compile(rb"<(?:\w{1,20}:)?(rss|feed|rdf|opml|html)[\s>/]", re.I)
HEAD_BYTES = 20_000
MAX_LINKS = 2000


class NotAFeed(FormatError):
    """Perhaps a web page, which may advertise one."""


class ListOfFeeds(FormatError):
    def __init__(self, data: bytes) -> None:
        super().__init__("This is an OPML list of feeds. Save it, and upload it as a list.")
        self.data = data


def read_feed(data: bytes, url: str, charset: str | None = None) -> Feed:
    """Raises FormatError, and nothing else."""
    head = data[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8)
    if head.lstrip().startswith(b"{"):
        return read_json_feed(data.removeprefix(codecs.BOM_UTF8), url)
    root = _ROOT.search(head.replace(b"\0", b""))
    if not root or (kind := root[1].lower()) == b"html":
        raise NotAFeed("The answer is not a feed.")
    if kind == b"opml":
        raise ListOfFeeds(data)
    start = max(data.find(b"<?xml ", 0, root.start()), 0)  # a server's warnings may come first
    tree = parse_xml(data[start:], charset=charset, recover=True)
    # Half an entry would be stored as if it were whole.
    ending = data[-HEAD_BYTES:].replace(b"\0", b"")
    if not re.search(rb"</(?:\w{1,20}:)?%s\s*>" % kind, ending, re.I):
        raise FormatError("The feed breaks off before its end.")
    try:
        if not tree.tag.lower().endswith(kind.decode()):
            raise NotAFeed("The answer is not a feed.")
        return read_xml_feed(tree, url)
    except UnicodeDecodeError:  # a tree that was recovered may hold half a character
        raise FormatError("The XML is damaged.") from None


def advertised_feeds(page: bytes, url: str) -> list[str]:
    """The feeds that a web page names, in its order but with feeds of comments last."""
    check_parts(page, b"<=")
    tags = etree.fromstring(page or b" ", etree.HTMLParser(target=_Links(), encoding="utf-8"))
    base = web_link(url, tags.base) or url
    found: dict[str, bool] = {}
    for link in tags.links:
        relations = link.get("rel", "").lower().split()
        kind = link.get("type", "").partition(";")[0].strip().lower()
        with suppress(ValueError):
            address = feed_address(web_link(base, link.get("href", "")))
            is_json = kind == "application/json" and "/wp-json/" not in address
            is_channel = "canonical" in relations and address.startswith(YOUTUBE_FEEDS)
            if is_channel or ("alternate" in relations and (kind in FEED_TYPES or is_json)):
                found[address] = "comments" in f"{address} {link.get('title')}".lower()
    return sorted(found, key=found.__getitem__)


class _Links:
    """A parser's target that keeps a page's <link> and <base>."""

    def __init__(self) -> None:
        self.links: list[dict[str, str]] = []
        self.base = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "link" and len(self.links) < MAX_LINKS:
            self.links.append(attributes)
        elif tag == "base":
            self.base = self.base or attributes.get("href", "")

    def close(self) -> "_Links":
        return self
