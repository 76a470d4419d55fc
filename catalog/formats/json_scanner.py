"""Walks a JSON document a piece at a time, since decoded whole it takes many times its size."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from catalog.formats.records import FormatError

PIECE = 1 << 19  # characters
MAX_RECORD = 20_000_000  # characters of a value that is decoded in one go
MAX_MARKS = 1_000_000  # its commas and brackets, each of which may become an object
LONGEST_TOKEN = 12  # that reads as something else, or as a mistake, when it is cut in two

_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class Scanner:
    """Starts at the top of the file. Each step raises FormatError at a mistake."""

    def __init__(self, stream: TextIO) -> None:
        stream.seek(0)
        self._stream = stream
        self._held, self._place = "", 0
        self._line = self._column = 1  # of the start of what is held

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._place = _SPACE.match(self._held, self._place).end()  # type: ignore[union-attr]
            if self._place < len(self._held) or not self._read_more():
                return self._held[self._place : self._place + 1]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _decode(self._held, self._place)
            except json.JSONDecodeError as error:
                is_cut = self._is_near_end(error.pos) or error.msg.startswith("Unterminated")
                if not (is_cut and self._read_more()):
                    raise self._mistake(error.msg, error.pos) from None
            except RecursionError:
                raise self._mistake("It is nested too deeply", self._place) from None
            except ValueError:
                raise self._mistake("A number has too many digits", self._place) from None
            else:
                if not (self._is_near_end(end) and self._read_more()):
                    self._place = end
                    return value

    def elements(self) -> Iterator[object]:
        """The values of the list that comes next."""
        return (self.value() for _ in self._members("[", "]"))

    def keys(self) -> Iterator[str]:
        """Those of the object that comes next. The caller reads the value after each."""
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._mistake("Expecting a name in double quotes", self._place)
            key = str(self.value())
            self._take(":")
            yield key

    def skip(self) -> None:
        if self.peek() == "[":
            for _ in self.elements():
                pass
        else:
            self.value()

    def finish(self) -> None:
        if self.peek():
            raise self._mistake("Extra data", self._place)

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._take(",")
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._mistake(f"Expecting {mark!r}", self._place)
        self._place += 1

    def _is_near_end(self, place: int) -> bool:
        return len(self._held) - place < LONGEST_TOKEN

    def _read_more(self) -> bool:
        rest = self._held[self._place :]
        if len(rest) > MAX_RECORD or sum(map(rest.count, ",[{")) > MAX_MARKS:
            raise FormatError(
                f"The JSON record on line {self._position(self._place)[0]} has more than "
                f"{MAX_RECORD:,} characters or {MAX_MARKS:,} values."
            )
        if more := self._stream.read(PIECE):
            self._line, self._column = self._position(self._place)
            self._held, self._place = rest + more, 0
        return bool(more)

    def _position(self, place: int) -> tuple[int, int]:
        if lines := self._held.count("\n", 0, place):
            return self._line + lines, place - self._held.rfind("\n", 0, place)
        return self._line, self._column + place

    def _mistake(self, problem: str, place: int) -> FormatError:
        line, column = self._position(place)
        return FormatError(f"The file is not valid JSON: {problem}: line {line} column {column}.")
