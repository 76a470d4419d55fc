"""The HTML in a feed, as plain text and the address of its first picture."""

import html
import re
from collections.abc import Mapping

from lxml import etree

from catalog.formats.feeds.entries import MAX_READ
from catalog.formats.feeds.markup import Element, storable

BLOCKS = (
    *("p", "div", "br", "hr", "li", "dt", "dd", "tr", "pre", "blockquote", "figcaption"),
    *("ul", "ol", "table", "section", "article", "h1", "h2", "h3", "h4", "h5", "h6"),
)
GAPS = dict.fromkeys(BLOCKS, "\n") | {"td": " ", "th": " "}
UNSEEN = {"script", "style", "template", "iframe"}

_TAG = re.compile(r"</[a-z]\w{0,12}>|<(?:br|p|hr|li)\s?/?>|<[a-z]\w{0,12} [\w-]{1,30}=", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};")


def html_text(source: str) -> tuple[str, str]:
    if not source:
        return "", ""
    parser = etree.HTMLParser(target=_Words(), encoding="utf-8")
    return etree.fromstring(storable(source[:MAX_READ]).encode(), parser)


def guessed_text(source: str) -> tuple[str, str]:
    """RSS does not say whether a text is HTML, and `Vec<T>` is not."""
    source = source[:MAX_READ]
    if _TAG.search(source):
        return html_text(source)
    return _ENTITY.sub(lambda found: html.unescape(found[0]), source), ""


def inline_text(parent: Element) -> tuple[str, str]:
    """For XHTML, and for HTML that was not escaped."""
    words = _Words()
    for event, element in etree.iterwalk(parent, events=("start", "end"), tag="*"):
        tag = element.tag.rpartition("}")[2]
        if event == "start":
            words.start(tag, element.attrib)
            words.data(element.text or "")
        elif element is not parent:
            words.end(tag)
            words.data(element.tail or "")
    return words.close()


class _Words:
    """A parser's target, which spares building a tree. Each block becomes a line."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.picture = ""
        self.unseen_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.unseen_depth += tag in UNSEEN
        self.pieces.append(GAPS.get(tag, ""))
        # A picture one pixel wide only counts readers.
        if tag == "img" and not self.picture and attributes.get("width") != "1":
            self.picture = attributes.get("src", "")

    def end(self, tag: str) -> None:
        self.unseen_depth -= tag in UNSEEN
        self.pieces.append(GAPS.get(tag, ""))

    def data(self, text: str) -> None:
        if not self.unseen_depth:
            self.pieces.append(text.replace("\n", " "))

    def close(self) -> tuple[str, str]:
        return "".join(self.pieces), self.picture
