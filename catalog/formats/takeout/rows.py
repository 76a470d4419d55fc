"""The rows of a history file, read a piece at a time."""

import html
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from catalog.formats.records import FormatError

PIECE = 1 << 20  # characters read at once, and the most that one row may have

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_ROW_START = re.compile(r"<div\s+class=[\"']?outer-cell")
_CELL_START = re.compile(r"<div\s+class=[\"']?content-cell[^<>]*>")
_BREAK = re.compile(r"<br\s*/?>")
_ANCHOR = re.compile(r"<a\s[^<>]{0,200}?href=[\"']([^\"'<>]*)[\"'][^<>]*>([^<]*)")
_TAG = re.compile(r"<[^<>]*>")


class Row(NamedTuple):
    link: str = ""
    title: str = ""  # in JSON, a whole sentence: "Watched ..."
    channel: str = ""
    stamp: str = ""
    is_ad: bool = False


class BrokenOff(FormatError):
    """The file is damaged from here on. The rows before are good."""


def is_json(stream: IO[bytes]) -> bool:
    start = stream.read(1024)
    stream.seek(0)
    return start.decode(json.detect_encoding(start), "ignore").lstrip().startswith("[")


def read_rows(stream: IO[bytes]) -> Iterator[Row]:
    read = _json_rows if is_json(stream) else _html_rows
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        yield from read(text)


def _json_rows(text: IO[str]) -> Iterator[Row]:
    decode = json.JSONDecoder(strict=False).raw_decode
    held, place = text.read(PIECE).lstrip(), 1
    while True:
        place = _BETWEEN_VALUES.match(held, place).end()  # type: ignore[union-attr]
        if held.startswith("]", place):
            return
        try:
            value, place = decode(held, place)
        except RecursionError:
            raise FormatError("The file is nested too deeply to be a watch history.") from None
        except ValueError:
            if len(held) - place > PIECE or not (more := text.read(PIECE)):
                raise BrokenOff from None
            held, place = held[place:] + more, 0
        else:
            yield _json_row(value)


def _json_row(value: object) -> Row:
    if not isinstance(value, dict):
        return Row()
    subtitles = value.get("subtitles")
    first = subtitles[0] if isinstance(subtitles, list) and subtitles else None
    return Row(
        link=_field(value, "titleUrl"),
        title=_field(value, "title"),
        channel=_field(first, "name") if _field(first, "url") else "",
        stamp=_field(value, "time"),
        is_ad=bool(value.get("details")),
    )


def _field(value: Any, name: str) -> str:
    found = value.get(name) if isinstance(value, dict) else None
    return found if isinstance(found, str) else ""


def _html_rows(text: IO[str]) -> Iterator[Row]:
    # A program writes these pages, with all text escaped. Cutting at its markers is many times
    # faster than an HTML parser, and no nesting can slow it.
    held, past_heading, is_page = "", False, False
    while more := text.read(PIECE):
        *whole, held = _ROW_START.split(held + more)
        for markup in whole:
            if past_heading:
                yield _html_row(markup)
            else:
                is_page = "<body" in markup
            past_heading = True
        if len(held) > PIECE:
            raise BrokenOff
    if past_heading:
        # Without its end, a row may have lost its time zone or the note that marks an ad.
        if held.count("</div") < held.count("<div") + 1:
            raise BrokenOff
        yield _html_row(held)
        if is_page and "</body" not in held and "</html" not in held:
            raise BrokenOff


def _html_row(markup: str) -> Row:
    cells = [cell.partition("</div")[0] for cell in _CELL_START.split(markup)[1:]]
    lines = [line for line in _BREAK.split(cells[0]) if line.strip()] if cells else []
    if len(lines) < 2:
        return Row()
    video, channel = _ANCHOR.search(lines[0]), _ANCHOR.search(lines[1])
    # The caption's headings are translated. It lists products first, and ends with why the row
    # was kept, which has a link. Details are the part that has none.
    parts = cells[-1].split("<b>")[2:]
    details = (part for part in parts if "<a" not in part)
    return Row(
        link=_plain(video[1]) if video else "",
        title=_plain(video[2]) if video else "",
        channel=_plain(channel[2]) if channel else "",
        stamp=_plain(_TAG.sub("", lines[-1])),
        is_ad=any(part is not parts[-1] or "YouTube" not in part for part in details),
    )


def _plain(markup: str) -> str:
    try:
        return html.unescape(markup).strip()
    except ValueError:  # a character's number of thousands of digits
        return ""
