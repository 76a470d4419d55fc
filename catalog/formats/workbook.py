"""Rows of an XLSX workbook."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from catalog.formats.columns import HEADER_SEARCH_ROWS, Row, Schema
from catalog.formats.records import FormatError, RowError
from catalog.formats.workbook_limits import MAX_ROWS, TOO_MANY_ROWS, WorkbookZip

MAX_COLUMNS = 500
MAX_SHEETS = 100

# These are about styles and extensions, which we do not read.
warnings.filterwarnings("ignore", module="openpyxl")


def workbook_rows(path: Path, schema: Schema) -> Iterator[Row]:
    try:
        with path.open("rb") as stream:
            yield from _rows(_sheets(stream), schema)
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise
        raise FormatError(f"The file is not a readable XLSX workbook ({error}).") from error


def _sheets(stream: BinaryIO) -> list[ReadOnlyWorksheet]:
    """The steps of openpyxl's `load_workbook` that cells need, with every part measured first."""
    archive = WorkbookZip(stream)
    reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_workbook()
    if len(reader.parser.sheets) > MAX_SHEETS:
        raise FormatError(f"The workbook has more than {MAX_SHEETS} sheets.")
    apply_stylesheet(archive, reader.wb)  # only its style tells a date from a number
    found = list(reader.parser.find_sheets())
    archive.record = "si"
    reader.read_strings()
    archive.record = "row"
    return [
        ReadOnlyWorksheet(reader.wb, sheet.name, part.target, reader.shared_strings)
        for sheet, part in found
        if part.target in reader.valid_files and "chartsheet" not in part.Type
    ]


def _rows(sheets: list[ReadOnlyWorksheet], schema: Schema) -> Iterator[Row]:
    headers = []
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size
        head = islice(sheet.iter_rows(values_only=True), HEADER_SEARCH_ROWS)
        trimmed = (cells[:MAX_COLUMNS] for cells in chain(head, [()]))
        start, header = max(enumerate(trimmed, 1), key=lambda row: schema.score(row[1]))
        headers.append((schema.score(header), sheet, start, header))
    _, sheet, start, header = max(headers, key=lambda found: found[0])
    places = schema.require(header).items()
    for (complete, _), other, other_start, _ in headers:
        if complete and other is not sheet:
            message = f"only sheet {sheet.title!r} is read; save {other.title!r} as its own file"
            yield RowError(other_start, message)
    body = sheet.iter_rows(min_row=start + 1, max_col=len(header), values_only=True)
    for number, cells in enumerate(body, start + 1):
        if number > MAX_ROWS:  # a row may claim any number
            raise FormatError(TOO_MANY_ROWS)
        if cells != header and any(cell is not None and str(cell).strip() for cell in cells):
            yield number, {column: _value(cells[place]) for column, place in places}


def _value(cell: object) -> object:
    if isinstance(cell, str):
        return unescape(cell)  # Excel stores a carriage return as _x000D_
    # A spreadsheet turns the typed word "true" into a boolean.
    return str(cell) if isinstance(cell, bool) else cell
