"""A damaged table gives FormatError, or bad rows and records that are fit to store."""

import io
import json
from contextlib import suppress
from datetime import UTC
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats.events import read_events
from catalog.formats.items import read_items
from catalog.formats.records import FormatError, RowError, ZoneNeeded
from catalog.formats.takeout.stamps import read_stamps
from catalog.formats.times import TimeReader
from tests.formats.damage import damaged, seeded
from tests.formats.histories import zipped

HEADER = ["id", "title", "tags", "url", "user", "item", "date"]
ROWS = [
    ["1", "Tea", "a|b", "https://a.example/", "ann", "1", "25/03/2024 6:30 PM"],
    ["2", "Café", "c", "", "bo", "2", "2024-03-25T18:30:00+01:00"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TEXTS = {
    "a.csv": "\n".join('"' + '","'.join(row) + '"' for row in [HEADER, *ROWS]),
    "a.tsv": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "a.json": json.dumps({"data": OBJECTS}),
    "a.jsonl": "\n".join(map(json.dumps, OBJECTS)),
}
TIME_PIECES = [
    *"0123456789-/.:,+ TZ٣²",
    *("2024", "1403", "9999", "31", "12", "1e400", "Mar", "PM", "GMT", "EET", "9:07:46", "+99"),
]
spellings = st.sampled_from(["", "2024-03-25 ", "4 Sep 2025, ", "Sep 4, 2025, 9:07:46 "]).flatmap(
    lambda start: st.lists(st.sampled_from(TIME_PIECES), max_size=8).map(
        lambda pieces: start + "".join(pieces)
    )
)


def workbook_parts():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [HEADER, *ROWS]:
        book.active.append(row)
    book.save(saved)
    with ZipFile(saved) as archive:
        names = sorted(set(archive.namelist()) - {"docProps/core.xml"})  # it holds the time
        return {name: archive.read(name) for name in names}


PARTS = workbook_parts()


def check_table(folders, name, data):
    path = folders.getbasetemp() / name
    path.write_bytes(data)
    for rows in (read_items(path), read_events(path, now=2e9)):
        with suppress(FormatError):
            for row in rows:
                if isinstance(row, RowError):
                    texts = [row.message]
                elif isinstance(row, tuple):
                    texts = [row.user, row.item]
                else:
                    texts = [row.id, row.title, *(row.tags or ())]
                assert all(text and b"\0" not in text.encode() for text in texts)


@pytest.mark.parametrize("name", TEXTS)
@seeded
@given(st.data())
def test_damaged_text(tmp_path_factory, name, data):
    check_table(tmp_path_factory, name, data.draw(damaged(TEXTS[name].encode())))


@seeded
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", ""]), st.data())
def test_a_damaged_workbook(tmp_path_factory, part, data):
    if part:
        content = zipped(PARTS | {part: data.draw(damaged(PARTS[part]))})
    else:
        content = data.draw(damaged(zipped(PARTS)))
    check_table(tmp_path_factory, "a.xlsx", content)


@seeded
@given(spellings)
def test_any_spelling_of_a_time(spelling):
    try:
        assert TimeReader("date", list).read(spelling).tzinfo is UTC
    except ValueError as error:
        assert str(error).startswith("date ")
    with suppress(ZoneNeeded):
        (time,) = read_stamps([spelling], None)
        assert time is None or time.tzinfo is UTC
