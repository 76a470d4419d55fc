"""Numbered values from JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from catalog.formats.json_scanner import Scanner
from catalog.formats.records import FormatError, RowError

MAX_DOCUMENT = 200_000_000  # bytes; unlike JSON Lines, it is checked whole before its first row
WRAPPERS = ("results", "data")


def is_json_lines(head: str, noun: str, *, named_so: bool) -> bool:
    """Whether the text starts with a line that is a whole record, or its name promises one."""
    if named_so:
        return not head.lstrip().startswith("[")
    _, first = next(line_values(iter(head.lstrip().split("\n", 1))), (0, None))
    if not isinstance(first, dict):
        return False
    return _list_key({key: isinstance(value, list) for key, value in first.items()}, noun) is None


def line_values(lines: Iterator[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except RecursionError:
                yield number, RowError(number, "not valid JSON: it is nested too deeply")
            except ValueError as error:
                yield number, RowError(number, f"not valid JSON: {getattr(error, 'msg', error)}")


def document_values(stream: TextIO, size: int, noun: str) -> Iterator[tuple[int, object]]:
    """The records of a list, bare or as in {"items": [...]}. Anything else is one record."""
    if size > MAX_DOCUMENT:
        raise FormatError(f"A JSON file may have {MAX_DOCUMENT:,} bytes. Use JSON Lines or CSV.")
    member = _survey(Scanner(stream), noun)
    scanner = Scanner(stream)
    if member is not None:
        keys = scanner.keys()
        for _ in islice(keys, member):
            scanner.skip()
        next(keys)
    return enumerate(scanner.elements() if scanner.peek() == "[" else [scanner.value()], 1)


def _survey(scanner: Scanner, noun: str) -> int | None:
    """Checks a whole document. If it is an object around a list, says which member that is."""
    places: dict[str, int] = {}
    is_list: dict[str, bool] = {}
    if scanner.peek() == "{":
        for place, key in enumerate(scanner.keys()):
            if len(places) < 2 or key in (*places, noun, *WRAPPERS):  # no other can matter
                places[key], is_list[key] = place, scanner.peek() == "["
            scanner.skip()
    else:
        scanner.skip()
    scanner.finish()
    chosen = _list_key(is_list, noun)
    return None if chosen is None else places[chosen]


def _list_key(is_list: dict[str, bool], noun: str) -> str | None:
    keys = is_list if len(is_list) == 1 else (noun, *WRAPPERS)
    return next((key for key in keys if is_list.get(key)), None)
