"""XML as feeds really write it, and HTML as plain text."""

import codecs
import html
import re
from html.entities import name2codepoint

from lxml import etree

from catalog.formats.records import FormatError

Element = etree._Element

MAX_PARTS = 2_000_000  # tags and attributes, each of which costs far more memory than its bytes
MAX_HTML = 100_000  # characters of one text that are read
BLOCKS = (
    *("p", "div", "br", "hr", "li", "dt", "dd", "tr", "pre", "blockquote", "figcaption"),
    *("ul", "ol", "table", "section", "article", "h1", "h2", "h3", "h4", "h5", "h6"),
)

_MISTAKE = re.compile(
    rb"""(?P<fine> <!\[CDATA\[ .*? (?:\]\]>|\Z) | &apos; | &\#\w{1,8}; )
       | (?P<unclosed> <(?:br|hr|img) (?:\s[^<>]{0,2000})? (?<!/) ) >
       | &(?P<entity> \w{1,32} ); | & | <(?=[\s\d=])""",
    re.DOTALL | re.VERBOSE,
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TAG = re.compile(r"</[a-z]\w{0,12}>|<(?:br|p|hr|li)\s?/?>|<[a-z]\w{0,12} [\w-]{1,30}=", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};")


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
    check_parts(mended, b"&")
    declared = b"encoding=" in mended[:100]
    try:
        return _parse(_MISTAKE.sub(_mend, mended), None if declared else charset, recover)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise FormatError(f"The XML is damaged: {getattr(error, 'msg', error)}.") from None


def check_parts(data: bytes, marks: bytes) -> None:
    if sum(map(data.count, marks)) > MAX_PARTS:
        raise FormatError(f"The document has more than {MAX_PARTS:,} parts.")


def _parse(data: bytes, encoding: str | None, recover: bool) -> Element:
    parser = etree.XMLParser(
        encoding=encoding,
        recover=recover,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data, parser)
    finally:
        if any(_is_limit(error.message) for error in parser.error_log):
            raise FormatError("The XML nests too deep, or a text or entity in it is too large.")
    if root is None:
        raise FormatError("This is not a feed.")
    return root


def _is_limit(message: str) -> bool:
    return any(sign in message for sign in ("XML_PARSE_HUGE", "amplification", "entity nesting"))


def _mend(found: re.Match[bytes]) -> bytes:
    if found["fine"]:
        return found[0]
    if found["unclosed"]:
        return b"<" + _MISTAKE.sub(_mend, found["unclosed"][1:]) + b"/>"
    code = found["entity"] and name2codepoint.get(found["entity"].decode())
    return b"&#%d;" % code if code else b"&#%d;" % found[0][0] + found[0][1:]


def parse_html(source: bytes) -> Element | None:
    check_parts(source, b"<=")
    return etree.fromstring(source, etree.HTMLParser(encoding="utf-8", remove_comments=True))


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def html_text(source: str) -> tuple[str, str]:
    """The words of some HTML, a block to a line, and the address of its first picture."""
    root = parse_html(" ".join(storable(source[:MAX_HTML]).split()).encode())
    if root is None:
        return "", ""
    etree.strip_elements(root, "script", "style", "template", "iframe", with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        pieces.append("\n" if element.tag in BLOCKS else " " if element.tag in ("td", "th") else "")
        pieces.append((element.text if event == "start" else element.tail) or "")
    # A picture one pixel wide only counts readers.
    pictures = (img.get("src", "") for img in root.iter("img") if img.get("width") != "1")
    return "".join(pieces), next(pictures, "")


def guessed_text(source: str) -> tuple[str, str]:
    """The same for RSS, which does not say whether a text is HTML: `Vec<T>` is not."""
    source = source[:MAX_HTML]
    if _TAG.search(source):
        return html_text(source)
    return _ENTITY.sub(lambda found: html.unescape(found[0]), source), ""
