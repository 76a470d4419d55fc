"""XML as feeds really write it."""

import codecs
import html
import re
from collections.abc import Sized
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from catalog.formats.records import FormatError

Element: TypeAlias = etree._Element

MAX_PARTS = 2_000_000  # tags and attributes, each of which costs far more memory than its bytes
MAX_NAMESPACE = 200  # characters; it is copied into the name of every element
MAX_ATTRIBUTES = 10_000  # of one tag
TOO_MANY_PARTS = f"The document has more than {MAX_PARTS:,} parts."

_MISTAKE = re.compile(
    rb"""(?P<fine> <!\[CDATA\[ .*? (?:\]\]>|\Z) | &apos; )
       | (?P<unclosed> <(?:br|hr|img) (?:\s[^<>]{0,2000})? (?<!/) ) >
       | &(?:\#\d{1,8} | \#x[\da-fA-F]{1,8} | \w{1,32}); | & | <(?=[\s\d=])""",
    re.DOTALL | re.VERBOSE,
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_xml(data: bytes, *, charset: str | None = None, recover: bool = False) -> Element:
    """A stray & or <, HTML's entities, <br> and control characters are always forgiven.

    With `recover`, so are tags that do not match. `charset` is what the server said.
    """
    check_parts(data, b"<=")
    try:
        return _parse(data, None, recover=False)
    except etree.XMLSyntaxError:
        pass
    mended = data.removeprefix(codecs.BOM_UTF8).translate(None, _CONTROL_BYTES).strip()
    check_parts(mended, b"<=&")
    declared = b"encoding=" in mended[:100]
    try:
        return _parse(_MISTAKE.sub(_mend, mended), None if declared else charset, recover)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise FormatError(f"The XML is damaged: {getattr(error, 'msg', error)}.") from None


def check_parts(data: bytes, marks: bytes) -> None:
    if sum(map(data.count, marks)) > MAX_PARTS:
        raise FormatError(TOO_MANY_PARTS)


class _Gauge:
    """A parser's target that builds nothing. Entities and encodings can hide tags in the bytes."""

    def __init__(self) -> None:
        self.parts = 0

    def start(self, tag: str, attributes: Sized) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise FormatError(f"An XML tag has more than {MAX_ATTRIBUTES:,} attributes.")
        self.parts += 1 + len(attributes)
        if self.parts > MAX_PARTS:
            raise FormatError(TOO_MANY_PARTS)

    def start_ns(self, prefix: str, namespace: str) -> None:
        if len(namespace) > MAX_NAMESPACE:
            raise FormatError(f"An XML namespace has more than {MAX_NAMESPACE} characters.")

    def close(self) -> None:
        pass


def _parse(data: bytes, encoding: str | None, recover: bool) -> Element:
    _run_parser(data, encoding, recover, _Gauge())
    root = _run_parser(data, encoding, recover)
    if root is None:
        raise FormatError("This is not a feed.")
    return root


def _run_parser(
    data: bytes, encoding: str | None, recover: bool, target: _Gauge | None = None
) -> Element | None:
    parser = etree.XMLParser(
        encoding=encoding,
        recover=recover,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        target=target,
    )
    try:
        return etree.fromstring(data, parser)
    except UnicodeDecodeError:  # recovering may leave half a character
        raise FormatError("The XML is damaged.") from None
    finally:
        if any(_is_limit(error.message) for error in parser.error_log):
            raise FormatError("The XML nests too deep, or a text or entity in it is too large.")


def _is_limit(message: str) -> bool:
    return any(sign in message for sign in ("XML_PARSE_HUGE", "amplification", "entity nesting"))


def _mend(found: re.Match[bytes]) -> bytes:
    if found["fine"]:
        return found[0]
    if found["unclosed"]:
        return b"<" + _MISTAKE.sub(_mend, found["unclosed"][1:]) + b"/>"
    text = found[0].decode()
    if text[1:2] == "#" or text[1:] in html5:
        text = storable(html.unescape(text))
    return b"".join(b"&#%d;" % ord(character) for character in text)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
