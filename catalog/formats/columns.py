"""Finds our columns under the names that people give them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from catalog.formats.records import FormatError, RowError
from catalog.formats.values import shown

HEADER_SEARCH_ROWS = 50

Fields = dict[str, object]
Row = tuple[int, Fields] | RowError
Record = TypeVar("Record")

# Case, spacing, punctuation and a remark such as "(UTC)" do not change what a header means.
_NOISE = re.compile(r"\([^()]*\)|[\W_]")


@dataclass(frozen=True, eq=False)
class Schema:
    """`names` lists each column's accepted headers between spaces, the preferred one first."""

    noun: str
    names: dict[str, str]
    required: tuple[str, ...]

    def locate(self, header: Sequence[object]) -> dict[str, int]:
        """Where each known column is in a header."""
        keys = [_key(cell) for cell in header]
        places: dict[str, int] = {}
        for column, names in self.names.items():
            found = (keys.index(name) for name in names.split() if name in keys)
            place = next((place for place in found if place not in places.values()), None)
            if place is not None:
                places[column] = place
        return places

    def score(self, header: Sequence[object]) -> tuple[bool, int]:
        """Highest for the true header, among titles, notes and data."""
        places = self.locate(header)
        return all(column in places for column in self.required), len(places)

    def require(self, header: Sequence[object]) -> dict[str, int]:
        places = self.locate(header)
        if missing := [column for column in self.required if column not in places]:
            found = f"The nearest is {shown(list(header))}" if any(header) else "It is empty"
            raise FormatError(
                f"The file needs a header row that names: {', '.join(missing)}. {found}."
            )
        keys = [_key(cell) for cell in header]
        for place in places.values():
            if keys.count(keys[place]) > 1:
                raise FormatError(f"Two columns are named {shown(header[place])}; rename one.")
        return places


def _key(cell: object) -> str:
    return _NOISE.sub("", cell[:200]).casefold() if isinstance(cell, str) else ""


def object_rows(objects: Iterable[tuple[int, object]], schema: Schema) -> Iterator[Row]:
    """Numbered JSON values as rows."""
    locate = lru_cache(maxsize=64)(schema.locate)
    for number, value in objects:
        if isinstance(value, RowError):
            yield value
        elif isinstance(value, dict):
            cells = list(value.values())
            yield number, {column: cells[place] for column, place in locate(tuple(value)).items()}
        else:
            yield RowError(number, f"expected an object with named fields, not {shown(value)}")


def validated(
    rows: Iterable[Row], build: Callable[[int, Fields], Record]
) -> Iterator[Record | RowError]:
    """Builds a record from each row. A ValueError fails that row alone."""
    for row in rows:
        if isinstance(row, RowError):
            yield row
            continue
        try:
            yield build(*row)
        except FormatError:
            raise
        except ValueError as error:
            yield RowError(row[0], str(error))
