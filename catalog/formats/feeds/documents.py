"""Tells a feed from the other things that an address may give."""

import codecs
import re

from catalog.formats.feeds.entries import Feed
from catalog.formats.feeds.json_feed import read_json_feed
from catalog.formats.feeds.markup import parse_xml
from catalog.formats.feeds.xml_feed import read_xml_feed
from catalog.formats.records import FormatError

_ROOT = re.compile(rb"<(?:\w{1,20}:)?(rss|feed|rdf|opml|html)[\s>/]", re.I)
HEAD_BYTES = 20_000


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
