"""Rows of an XLSX workbook."""

import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, BinaryIO
from xml.parsers import expat
from zipfile import ZipFile

import openpyxl
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape

from catalog.formats.columns import HEADER_SEARCH_ROWS, Row, Schema
from catalog.formats.records import FormatError, RowError

MAX_UNPACKED = 300_000_000  # bytes
MAX_PACKING_RATIO = 100  # real workbooks unpack to 5-20 times their size
ALWAYS_ALLOWED = 5_000_000
MAX_SHEET_ROWS = 1_048_576  # Excel's own
MAX_COLUMNS = 500
MAX_SHEETS = 100
MAX_DEPTH = 100

# These are about styles and extensions, which we do not read.
warnings.filterwarnings("ignore", module="openpyxl")


def workbook_rows(path: Path, schema: Schema) -> Iterator[Row]:
    try:
        with ZipFile(path) as archive:
            _check_size(archive, path.stat().st_size)
            for part in archive.infolist():
                with archive.open(part) as markup:
                    _check_depth(markup)
        with path.open("rb") as stream:
            yield from _rows(stream, schema)
    except FormatError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise
        raise FormatError(f"The file is not a readable XLSX workbook ({error}).") from error


def _check_size(archive: ZipFile, packed: int) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    limit = min(MAX_UNPACKED, max(ALWAYS_ALLOWED, MAX_PACKING_RATIO * packed))
    if unpacked > limit:
        raise FormatError(
            f"The workbook unpacks to {unpacked:,} bytes; the limit for one of its size is "
            f"{limit:,}. Save it as CSV."
        )


def _check_depth(markup: IO[bytes]) -> None:
    """openpyxl holds every open element in memory, however deep."""
    open_elements: list[str] = []

    def enter(name: str, _attributes: object) -> None:
        open_elements.append(name)
        if len(open_elements) > MAX_DEPTH:
            raise FormatError(f"The workbook's XML is nested more than {MAX_DEPTH} deep.")

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _name: open_elements.pop()
    with suppress(expat.ExpatError):  # a picture, or damage that openpyxl will report
        parser.ParseFile(markup)


def _rows(stream: BinaryIO, schema: Schema) -> Iterator[Row]:
    # Loading scans every sheet, so they are counted first.
    index = ExcelReader(stream, read_only=True, keep_links=False)
    index.read_manifest()
    index.read_workbook()
    if len(index.parser.sheets) > MAX_SHEETS:
        raise FormatError(f"The workbook has more than {MAX_SHEETS} sheets.")
    book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        headers = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            head = islice(sheet.iter_rows(values_only=True), HEADER_SEARCH_ROWS)
            trimmed = (cells[:MAX_COLUMNS] for cells in chain(head, [()]))
            start, header = max(enumerate(trimmed, 1), key=lambda row: schema.score(row[1]))
            headers.append((schema.score(header), sheet, start, header))
        _, sheet, start, header = max(headers, key=lambda found: found[0])
        places = schema.require(header).items()
        for (complete, _), other, other_start, _ in headers:
            if complete and other is not sheet:
                message = (
                    f"only sheet {sheet.title!r} is read; save {other.title!r} as its own file"
                )
                yield RowError(other_start, message)
        body = sheet.iter_rows(min_row=start + 1, max_col=len(header), values_only=True)
        for number, cells in enumerate(body, start + 1):
            if number > MAX_SHEET_ROWS:
                raise FormatError(f"The sheet has more than {MAX_SHEET_ROWS:,} rows.")
            if cells != header and any(cell is not None and str(cell).strip() for cell in cells):
                yield number, {column: _value(cells[place]) for column, place in places}


def _value(cell: object) -> object:
    if isinstance(cell, str):
        return unescape(cell)  # Excel stores a carriage return as _x000D_
    # A spreadsheet turns the typed word "true" into a boolean.
    return str(cell) if isinstance(cell, bool) else cell
