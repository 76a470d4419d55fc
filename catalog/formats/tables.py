"""Opens a file of rows in whichever format its content shows."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from catalog.formats import documents
from catalog.formats.columns import Row, Schema, object_rows
from catalog.formats.delimited import MAX_ROW, csv_rows
from catalog.formats.records import FormatError, RowError
from catalog.formats.zips import ZIP_START

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook; save it as XLSX or CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF-": "a PDF; use CSV, TSV, XLSX, JSON or JSON Lines",
}
_JSON_LINES = (".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')


def read_rows(path: str | Path, schema: Schema) -> Iterator[Row]:
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            raise FormatError(f"{path} is not an ordinary file.")
        with path.open("rb") as stream:
            start = stream.read(8)
        for signature, kind in _UNSUPPORTED.items():
            if start.startswith(signature):
                raise FormatError(f"The file is {kind}.")
        if start.startswith(ZIP_START):
            from catalog.formats.workbook import workbook_rows  # openpyxl is slow to import

            yield from workbook_rows(path, schema)
        else:
            yield from _text_rows(path, json.detect_encoding(start), schema)
    except OSError as error:
        raise FormatError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError as error:
        raise FormatError(f"The file's text is damaged ({error}). Save it as UTF-8.") from None


def _text_rows(path: Path, encoding: str, schema: Schema) -> Iterator[Row]:
    # Undecodable bytes become surrogates, which fail the row that they are in.
    with path.open(encoding=encoding, errors="surrogateescape") as stream:
        head = stream.read(MAX_ROW)
        stream.seek(0)
        suffix = path.suffix.lower()
        if not _JSON_START.match(head) and suffix not in (".json", *_JSON_LINES):
            yield from csv_rows(bounded_lines(stream), schema)
        elif documents.is_json_lines(head, schema.noun, named_so=suffix in _JSON_LINES):
            yield from object_rows(documents.line_values(bounded_lines(stream)), schema)
        else:
            values = documents.document_values(stream, path.stat().st_size, schema.noun)
            yield from object_rows(values, schema)


def bounded_lines(stream: TextIO) -> Iterator[str]:
    number = 0
    while line := stream.readline(MAX_ROW + 1):
        number += 1
        if len(line) > MAX_ROW:
            raise FormatError(f"Line {number} is longer than {MAX_ROW:,} characters.")
        yield line


def column_text(rows: Iterable[Row], column: str) -> Iterator[str]:
    """One column's text cells, for questions that a single cell cannot settle."""
    for row in rows:
        if not isinstance(row, RowError) and isinstance(cell := row[1].get(column), str):
            yield cell.strip()
