"""Finds the watch history in an export. Names are translated, so content decides."""

import io
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from catalog.formats.records import FormatError
from catalog.formats.takeout.links import Skip, why_skipped
from catalog.formats.takeout.rows import is_json, read_rows
from catalog.formats.zips import BoundedZip

MAX_HISTORY = 500_000_000  # bytes
MAX_PACKING_RATIO = 400  # a history unpacks to some tens of times its size
HEAD = 500_000  # the HTML has a long stylesheet before its first row
MAX_SEARCHED = 400 * HEAD
MAX_ROWS_SEARCHED = 100_000

UNPACK = "Unpack it, and use the watch history inside."
NO_HISTORY = (
    "The zip has no YouTube watch history. In Google Takeout, choose YouTube and its history. "
    "If the export came as several zips, try the others."
)


@contextmanager
def open_history(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The history in a zip, or else the file itself. `file` must be seekable."""
    start = file.read(4)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if start.startswith(b"\x1f\x8b"):
        raise FormatError(f"The file is a .tgz. {UNPACK}")
    if not start.startswith(b"PK"):
        _check_size(size)
        yield file
        return
    try:
        with BoundedZip(file, UNPACK) as archive:
            member = _find(archive)
            _check_size(member.file_size)
            if member.file_size > max(10 * HEAD, MAX_PACKING_RATIO * member.compress_size):
                raise FormatError(
                    f"The history unpacks to over {MAX_PACKING_RATIO} times its size, "
                    "which no real one does."
                )
            with archive.open(member) as history:
                yield history
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError):
        raise FormatError("The zip is damaged or incomplete. Download it again.") from None


def _check_size(size: int) -> None:
    if size > MAX_HISTORY:
        raise FormatError(f"The history has {size:,} bytes; the limit is {MAX_HISTORY:,}.")


def _find(archive: ZipFile) -> ZipInfo:
    ranked, searched, rows = [], 0, 0
    for member in archive.infolist():
        if not member.filename.lower().endswith((".html", ".htm", ".json")):
            continue
        with archive.open(member) as stream:
            head = stream.read(HEAD)
        kinds = _kinds(head)
        searched, rows = searched + len(head), rows + kinds.total()
        if searched > MAX_SEARCHED or rows > MAX_ROWS_SEARCHED:
            raise FormatError("The zip holds too much else. Export only YouTube's history.")
        if watches := kinds[None]:
            # Browsing and searching histories have a few videos too. JSON has exact times.
            purity = (watches > kinds[Skip.OTHER] + kinds[Skip.SEARCH], not kinds[Skip.SEARCH])
            ranked.append(((purity, is_json(io.BytesIO(head)), member.file_size), member))
    if not ranked:
        raise FormatError(NO_HISTORY)
    return max(ranked, key=lambda found: found[0])[1]


def _kinds(head: bytes) -> Counter[Skip | None]:
    kinds: Counter[Skip | None] = Counter()
    if b"youtu" in head:
        with suppress(FormatError):  # a head breaks off
            for row in read_rows(io.BytesIO(head)):
                kinds[why_skipped(row)] += 1
    return kinds
