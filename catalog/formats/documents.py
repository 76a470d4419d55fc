"""Numbered values from JSON and JSON Lines."""

import json
from collections.abc import Iterator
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
        keys = list(value) if len(value) == 1 else (noun, "results", "data")
        return next((value[key] for key in keys if isinstance(value.get(key), list)), None)
    return value if isinstance(value, list) else None


def is_json_lines(head: str, noun: str, *, named_so: bool) -> bool:
    """Whether the text starts with a line that is a whole record, or its name promises one."""
    if named_so:
        return not head.lstrip().startswith("[")
    _, first = next(line_values(iter(head.lstrip().split("\n", 1))), (0, None))
    return isinstance(first, dict) and listed(first, noun) is None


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
