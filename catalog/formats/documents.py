"""Numbered values from JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from catalog.formats.records import FormatError, RowError

MAX_DOCUMENT = 200_000_000  # bytes; a document is held in memory whole, unlike JSON Lines


def decode(source: str) -> object:
    try:
        return json.loads(source)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def listed(value: object, noun: str) -> list[object] | None:
    """The list that a document is, or holds as in {"items": [...]}."""
    if isinstance(value, dict):
        value = next(
            (value[key] for key in (noun, "results", "data", "rows") if key in value), None
        )
    return value if isinstance(value, list) else None


def is_json_lines(head: str, noun: str) -> bool:
    """Whether one of the first two lines is a whole record, so that one bad line is forgiven."""
    lines = list(islice(filter(str.strip, head.split("\n", 100)), 2))
    if not lines[0].lstrip().startswith("{"):
        return False
    return any(
        isinstance(value, dict) and listed(value, noun) is None
        for _, value in line_values(iter(lines))
    ) and not lines[0].rstrip().endswith("[")


def line_values(lines: Iterator[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, decode(line)
            except ValueError as error:
                yield number, RowError(number, f"not valid JSON: {getattr(error, 'msg', error)}")


def document_values(stream: TextIO, size: int, noun: str) -> Iterator[tuple[int, object]]:
    if size > MAX_DOCUMENT:
        raise FormatError(f"A JSON file may have {MAX_DOCUMENT:,} bytes. Use JSON Lines or CSV.")
    try:
        document = decode(stream.read())
    except ValueError as error:
        raise FormatError(f"The file is not valid JSON: {error}.") from None
    values = listed(document, noun)
    return enumerate([document] if values is None else values, 1)
