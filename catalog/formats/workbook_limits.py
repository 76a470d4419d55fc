"""Measures each part of a workbook before openpyxl, which has no limits, may read it.

openpyxl lets go of a row or a shared text once it has read it, and keeps all other XML.
"""

import io
from functools import partial
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZipInfo

from openpyxl.xml.constants import SHEET_MAIN_NS

from catalog.formats.records import FormatError
from catalog.formats.zips import BoundedZip

MAX_UNPACKED = 300_000_000  # bytes
MAX_PACKING_RATIO = 100  # real workbooks unpack to 5-20 times their size
ALWAYS_ALLOWED = 5_000_000
MAX_ROWS = 1_048_576  # Excel's own
BYTES_A_TEXT = 30  # a shared text and the cell that shows it take more than this
SPARE_TEXTS = 500_000
MAX_KEPT = 500_000  # elements and ranges, in the whole workbook
MAX_RECORD = 2_000_000  # bytes of a row, a shared text or any other single tag
MAX_ATTRIBUTES = 100
USUAL_ATTRIBUTES = 13  # all that the format gives a row
MAX_NAMESPACE = 200  # it is copied into the name of every element
MAX_DEPTH = 100
PIECE = 65_536

ADVICE = "Save it as CSV."
TOO_MANY_ROWS = f"A sheet has more than {MAX_ROWS:,} rows."
TOO_LARGE = f"A row, text or tag in the workbook is too large. {ADVICE}"
REFUSALS = {"row": TOO_MANY_ROWS, "si": f"The workbook is full of texts that no cell has. {ADVICE}"}


class WorkbookZip(BoundedZip):
    """Set `record` to "row" or "si" before reading the parts that are made of those."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, ADVICE)
        self.record = ""
        self.kept = 0
        self.measured: set[tuple[str | ZipInfo, str]] = set()
        unpacked = sum(part.file_size for part in self.infolist())
        self.limits = {"": 0, "row": MAX_ROWS, "si": max(SPARE_TEXTS, unpacked // BYTES_A_TEXT)}
        packed = file.seek(0, io.SEEK_END)
        limit = min(MAX_UNPACKED, max(ALWAYS_ALLOWED, MAX_PACKING_RATIO * packed))
        if unpacked > limit:
            raise FormatError(
                f"The workbook unpacks to {unpacked:,} bytes; the limit for one of its size is "
                f"{limit:,}. {ADVICE}"
            )

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        if (name, self.record) not in self.measured:
            with super().open(name) as part:
                self.kept = _Gauge(self.record, self.limits[self.record], self.kept).measure(part)
            self.measured.add((name, self.record))
        return super().open(name, *args, **options)

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        """Read at once, a part would be unpacked whole and only then cut to its stated size."""
        with self.open(name) as part:
            return b"".join(iter(partial(part.read, PIECE), b""))


class _Gauge:
    def __init__(self, record: str, limit: int, kept: int) -> None:
        self.record, self.limit, self.kept = record, limit, kept
        self.records = self.depth = 0
        self.record_depth = 0  # of the open record, if there is one
        self.start = 0  # where that began, or else the latest tag
        self.is_record: dict[str, bool] = {}  # by name, since any prefix may be the sheet's
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave
        self.parser.StartDoctypeDeclHandler = _refuse_doctype

    def measure(self, part: IO[bytes]) -> int:
        """The new count of what is kept. Raises FormatError past any limit."""
        while piece := part.read(PIECE):
            self.parser.Parse(piece)
            if part.tell() - self.start > MAX_RECORD:
                raise FormatError(TOO_LARGE)
        return self.kept

    def _enter(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormatError(f"The workbook's XML is nested more than {MAX_DEPTH} deep.")
        if attributes:
            self._note_attributes(attributes)
        if self.record_depth:
            return
        self.start = self.parser.CurrentByteIndex
        if self.record and self.is_record.get(name):
            self.record_depth = self.depth
            self.records += 1
            if self.records > self.limit:
                raise FormatError(REFUSALS[self.record])
        else:
            self.kept += 1 + len(attributes.get("sqref", "").split())
        self.kept += max(0, len(attributes) - USUAL_ATTRIBUTES)  # even a row's are kept
        if self.kept > MAX_KEPT:
            raise FormatError(f"The workbook has too many styles, links or rules. {ADVICE}")

    def _note_attributes(self, attributes: dict[str, str]) -> None:
        if len(attributes) > MAX_ATTRIBUTES:
            raise FormatError(TOO_LARGE)
        for name, value in attributes.items():
            if name.startswith("xmlns"):
                if len(value) > MAX_NAMESPACE:
                    raise FormatError(TOO_LARGE)
                tag = f"{name.partition(':')[2]}:{self.record}".removeprefix(":")
                self.is_record[tag] = value == SHEET_MAIN_NS and self.is_record.get(tag, True)

    def _leave(self, _name: str) -> None:
        if self.depth == self.record_depth:
            self.record_depth = 0
        self.depth -= 1


def _refuse_doctype(*_details: object) -> None:
    raise FormatError("The workbook's XML has a DOCTYPE, which no spreadsheet writes.")
