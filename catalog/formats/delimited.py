"""CSV and its relatives, in and out."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from catalog.formats.columns import HEADER_SEARCH_ROWS, Fields, Row, Schema
from catalog.formats.records import FormatError, RowError

MAX_ROW = 1_000_000  # characters
# Lines after a broken quote are read again. The cap keeps that from taking quadratic time.
MAX_REREAD = 10 * MAX_ROW
MAX_HEADER = 20_000
PIECE = 65_536
SEPARATORS = ",;\t|"

# A leading apostrophe makes a spreadsheet show a cell as text. Cells that already look guarded
# get one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*[=+\-@\t\r\n＝＋－＠]")

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """A file in pieces, to be written with newline=""."""
    piece = io.StringIO()
    csv.writer(piece).writerow(header)
    # Quoting every cell keeps "a;=b" whole in spreadsheets that split at semicolons.
    writer = csv.writer(piece, quoting=csv.QUOTE_ALL)
    for row in rows:
        writer.writerow([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row])
        if piece.tell() > PIECE:
            yield piece.getvalue()
            piece.seek(0)
            piece.truncate()
    yield piece.getvalue()


def csv_rows(lines: Iterator[str], schema: Schema) -> Iterator[Row]:
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    candidates = (
        (number, separator, _header_cells(line, separator))
        for number, line in enumerate(head or [""], 1)
        for separator in SEPARATORS
    )
    # Ties go to the earlier line, and then to the separator that really splits it.
    start, separator, header = max(
        candidates, key=lambda found: (schema.score(found[2]), -found[0], len(found[2]))
    )
    places = schema.require(header).items()
    width = len(header)
    for record in _records(chain(head[start:], lines), start + 1, separator):
        if isinstance(record, RowError):
            yield record
            continue
        number, cells = record
        joined = "".join(cells)
        if not joined.strip() or cells == header:
            continue
        count = len(cells)
        if count > width and "".join(cells[width:]).strip():
            yield RowError(
                number,
                f"has {count} cells but the header has {width}; "
                f"put quotes around text that contains {separator!r}",
            )
            continue
        if "'" in joined:
            cells = [
                cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells
            ]
        fields: Fields = {column: cells[place] for column, place in places if place < count}
        yield number, fields


def _header_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:MAX_HEADER]], delimiter=separator, skipinitialspace=True), [])


def _records(
    lines: Iterator[str], number: int, separator: str
) -> Iterator[tuple[int, list[str]] | RowError]:
    """Cells with the line that they start on. A broken quote costs that line alone."""
    taken: list[str] = []
    returned: deque[str] = deque()
    reread = 0

    def feed() -> Iterator[str]:
        size = 0
        while line := returned.popleft() if returned else next(lines, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > MAX_ROW:
                raise csv.Error
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            reread += sum(map(len, taken[1:]))
            if reread > MAX_REREAD:
                raise FormatError(f"Too many quotes are left open, up to line {number}.") from None
            yield _misquoted(taken[0], number, separator)
            returned.extendleft(reversed(taken[1:]))
            taken.clear()
            number += 1


def _misquoted(line: str, number: int, separator: str) -> tuple[int, list[str]] | RowError:
    """Quotes that pair up within each cell are part of its text: "Heroes" at forty."""
    cells = [cell.strip() for cell in line.split(separator)]
    if any(cell.count('"') % 2 for cell in cells):
        return RowError(number, 'a quote (") is not closed; write a quote inside quotes as ""')
    return number, [cell[1:-1] if re.fullmatch('"[^"]*"', cell) else cell for cell in cells]
