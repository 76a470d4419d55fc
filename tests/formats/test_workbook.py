from datetime import UTC, date, datetime, time

import openpyxl
import pytest

from catalog.formats.events import read_events
from catalog.formats.items import read_items
from catalog.formats.records import FormatError, RowError
from tests.formats import hostile


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "upload")
        return tmp_path / "upload"

    return save


def test_typed_cells_below_a_title_on_a_later_sheet(workbook):
    rows = [["Our films"], [], ["ID", "Name", "Date"], [7, 1917, date(2019, 12, 4)], [], [8]]
    film, error = read_items(workbook(notes=[["Read me"]], films=rows))
    assert (film.id, film.title) == ("7", "1917")
    assert film.published_at == datetime(2019, 12, 4, tzinfo=UTC)
    assert error == RowError(6, "title is missing")


def test_shared_texts_as_excel_saves_them(saved):
    texts = b"<si><t>title</t></si><si><r><t>Green </t></r><r><t>tea</t></r></si>"
    rows = hostile.numbered(b'<row><c t="s"><v>%d</v></c></row>', 2)
    sheet = b"<worksheet %s><sheetData>%s</sheetData></worksheet>" % (hostile.SPREADSHEET, rows)
    content = hostile.workbook({hostile.STRINGS: hostile.strings(texts), hostile.SHEET: sheet})
    assert [item.title for item in read_items(saved(content))] == ["Green tea"]


def test_excel_line_breaks(workbook):
    (item,) = read_items(workbook(items=[["title"], ["a_x000D_\nb"]]))
    assert item.title == "a\nb"


def test_date_and_time_in_two_columns(workbook):
    rows = [["user", "item", "date", "time"], [1, 2, date(2024, 3, 1), time(18, 30)]]
    (event,) = read_events(workbook(log=rows), now=2e9)
    assert event.time == datetime(2024, 3, 1, 18, 30, tzinfo=UTC).timestamp()


def test_a_second_sheet_of_items_is_not_dropped_in_silence(workbook):
    error, item = read_items(workbook(old=[["title"], ["a"]], new=[["title"], ["b"]]))
    assert "'new'" in error.message
    assert item.title == "a"


def test_too_many_sheets_are_refused(workbook):
    with pytest.raises(FormatError, match="more than 100 sheets"):
        list(read_items(workbook(**{f"s{number}": [] for number in range(100)})))
