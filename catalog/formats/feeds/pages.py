"""Finds the feeds of a web page."""

from contextlib import suppress

from lxml import etree

from catalog.formats.feeds.addresses import YOUTUBE_FEEDS, feed_address, web_link
from catalog.formats.feeds.markup import check_parts

FEED_TYPES = [f"application/{kind}" for kind in ("atom+xml", "rss+xml", "feed+json", "rdf+xml")]
MAX_LINKS = 2000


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
