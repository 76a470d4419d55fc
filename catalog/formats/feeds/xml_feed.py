"""RSS and Atom, with the podcast, Media RSS and YouTube extensions.

Real feeds mix these vocabularies, so one reader looks for them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from catalog.formats.feeds.addresses import YOUTUBE, web_link
from catalog.formats.feeds.dates import feed_time
from catalog.formats.feeds.entries import Entry, Feed, check_count, one_line, playable
from catalog.formats.feeds.markup import Element
from catalog.formats.feeds.plain_text import guessed_text, html_text, inline_text

PREFIXES = {
    "www.w3.org/2005/atom": "atom:",
    "purl.org/atom/ns#": "atom:",
    "purl.org/rss/1.0": "",
    "my.netscape.com/rdf/simple/0.9": "",
    "backend.userland.com/rss2": "",
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/dc/elements/1.1": "dc:",
    "search.yahoo.com/mrss": "media:",
    "www.itunes.com/dtds/podcast-1.0.dtd": "itunes:",
    "www.youtube.com/xml/schemas/2015": "yt:",
}
TITLES = ("title", "atom:title", "dc:title", "media:title", "itunes:title")
BODIES = (
    *("description", "atom:summary", "content:encoded", "atom:content", "summary", "content"),
    *("media:description", "itunes:summary", "dc:description", "itunes:subtitle"),
)
DATES = (
    *("pubdate", "atom:published", "dc:date", "atom:issued", "published"),
    *("atom:updated", "atom:modified", "updated"),
)
RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
MAX_ALIKE = 1000  # elements of one name that are read, since a short link may resolve to a long one
VIDEO_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


def read_xml_feed(root: Element, url: str) -> Feed:
    channel = next(root.iterchildren("{*}channel"), root)
    head = _Parts(channel, url if channel is root else _base(root, url))
    elements = [e for e in root.iter("{*}item", "{*}entry") if ":" not in _name(e.tag, "atom:")]
    check_count(len(elements))
    cover = next(head.links("href", "itunes:image"), "")
    entries = (_entry(_Parts(element, head.base), cover) for element in elements)
    title = one_line(head.prose(TITLES)[0])
    return Feed(title, head.page(), [entry for entry in entries if entry.title])


def _entry(parts: "_Parts", cover: str) -> Entry:
    description, picture = parts.prose(BODIES)
    files = list(parts.files())
    media_url, media_type = playable(files)
    pictures = (
        *parts.links("url", "media:thumbnail"),
        *parts.links("href", "itunes:image"),
        *(address for address, kind in files if kind.startswith("image")),
        web_link(parts.base, picture),
        cover,
    )
    guid = parts.text("guid", "atom:id", "id") or parts.element.get(RDF_ABOUT, "")
    url = parts.page() or parts.permalink() or media_url
    video_id = parts.text("yt:videoid")
    video_id = video_id if VIDEO_ID.fullmatch(video_id) else ""
    is_short = bool(video_id) and "/shorts/" in url
    if video_id:  # whoever serves the feed, this id leads to that video
        url = f"{YOUTUBE}/shorts/{video_id}" if is_short else f"{YOUTUBE}/watch?v={video_id}"
        media_url = media_type = ""
    return Entry(
        guid=guid,
        title=parts.prose(TITLES)[0],
        description=description,
        url=url,
        thumbnail=next(filter(None, pictures), ""),
        tags=tuple(parts.tags()),
        published_at=next(filter(None, (feed_time(_text(e)) for e in parts.all(*DATES))), None),
        media_url=media_url,
        media_type=media_type,
        video_id=video_id,
        is_short=is_short,
    )


class _Parts:
    """The children of a channel or entry, by their usual prefixed names in lower case."""

    def __init__(self, element: Element, base: str) -> None:
        self.element = element
        self.base = _base(element, base)
        self.children: dict[str, list[Element]] = defaultdict(list)
        self._collect(element)

    def _collect(self, parent: Element) -> None:
        for child in parent.iterchildren("*"):
            name = _name(child.tag)
            self.children[name].append(child)
            if name in ("media:group", "media:content"):
                self._collect(child)

    def all(self, *names: str) -> list[Element]:
        return [child for name in names for child in self.children.get(name, [])[:MAX_ALIKE]]

    def text(self, *names: str) -> str:
        return next(filter(None, map(_text, self.all(*names))), "")

    def prose(self, names: tuple[str, ...]) -> tuple[str, str]:
        """The first of these that has words, and the first picture met on the way."""
        picture = ""
        for element in self.all(*names):
            words, found = _prose(element)
            picture = picture or found
            if words.strip():
                return words, picture
        return "", picture

    def links(self, attribute: str, *names: str) -> Iterator[str]:
        return filter(None, (web_link(self.base, e.get(attribute, "")) for e in self.all(*names)))

    def page(self) -> str:
        links = (
            web_link(_base(link, self.base), link.get("href") or link.text or "")
            for link in self.all("link", "atom:link")
            if link.get("rel", "alternate") == "alternate"
        )
        return next(filter(None, links), "")

    def permalink(self) -> str:
        ids = (e for e in self.all("guid", "atom:id") if e.get("isPermaLink") != "false")
        return next((web_link("", _text(element)) for element in ids), "")

    def files(self) -> Iterator[tuple[str, str]]:
        for element in self.all("enclosure", "atom:link", "media:content"):
            address = element.get("href" if element.get("rel") == "enclosure" else "url", "")
            kind = element.get("type") or ("image" if element.get("medium") == "image" else "")
            if address:
                yield web_link(self.base, address), kind

    def tags(self) -> Iterator[str]:
        for element in self.all("category", "atom:category", "dc:subject"):
            yield guessed_text(element.get("label") or element.get("term") or _text(element))[0]
        yield self.text("media:keywords", "itunes:keywords").replace(",", "|")


@lru_cache(maxsize=1024)
def _name(tag: str, unwanted_prefix: str = "") -> str:
    namespace, _, local = tag.lower().rpartition("}")
    prefix = PREFIXES.get(namespace.partition("://")[2].rstrip("/"), "other:") if namespace else ""
    return (prefix + local).removeprefix(unwanted_prefix)


def _base(element: Element, outer: str) -> str:
    return web_link(outer, element.get(XML_BASE, "")) or outer


def _text(element: Element) -> str:
    return (element.text or "").strip()


def _prose(element: Element) -> tuple[str, str]:
    if len(element):
        found = inline_text(element)
        element.clear()  # where tags do not match, it may hold the entries that follow
        return found
    kind = element.get("type", "")
    if "html" in kind:
        return html_text(_text(element))
    is_plain = kind in ("text", "plain") or _name(element.tag).startswith("media:")
    return (_text(element), "") if is_plain else guessed_text(_text(element))
