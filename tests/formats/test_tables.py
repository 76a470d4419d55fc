import json

import pytest

from catalog.formats.items import read_items
from catalog.formats.records import FormatError, ItemRecord, RowError

CLEAN = 'id,title,url\n1,"Café, ""noir""",https://example.org/a\n2,Tea,\n'
EXPECTED = [
    ItemRecord("1", 'Café, "noir"', url="https://example.org/a", given=frozenset({"url"})),
    ItemRecord("2", "Tea", given=frozenset({"url"})),
]
OBJECTS = [
    {"id": 1, "title": 'Café, "noir"', "url": "https://example.org/a"},
    {"ID": 2.0, "Name": "Tea", "link": None},
]


def outline(path):
    return [row.row if isinstance(row, RowError) else row.title for row in read_items(path)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace("id,title,url", " Item ID , NAME ,Link (web)"),
        "Title,Our catalog\nExported on Monday\n\n" + CLEAN,
        CLEAN.replace("\n2", "\nid,title,url\n2"),
        'sep=;\nid;title;url\n1;"Café, ""noir""";https://example.org/a\n2;Tea;',
        'id\ttitle\turl\n1\tCafé, "noir"\thttps://example.org/a\n2\tTea\t\n',
        json.dumps(OBJECTS),
        json.dumps({"count": 2, "items": OBJECTS}, indent=1),
        json.dumps({"videos": OBJECTS}),
        "\n\n".join(map(json.dumps, OBJECTS)),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, content):
    assert list(read_items(saved(content))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings(saved, encoding):
    assert list(read_items(saved(CLEAN, encoding=encoding))) == EXPECTED


def test_a_legacy_encoding_fails_the_rows_that_it_would_garble(saved):
    error, tea = read_items(saved(CLEAN, encoding="cp1252"))
    assert (error.row, tea) == (2, EXPECTED[1])
    assert "CSV UTF-8" in error.message


def test_one_named_column_beside_an_unnamed_one(saved):
    assert outline(saved(";title\n0;Tea\n")) == ["Tea"]


def test_rows_are_numbered_by_the_line_they_start_on(saved):
    assert outline(saved('Notes\nid,title\n1,"a\nb"\n\n2,\n3,c,d\n4,e')) == ["a\nb", 6, 7, "e"]


@pytest.mark.parametrize("last", ["d", '"d"'])
def test_an_unclosed_quote_costs_one_row(saved, last):
    assert outline(saved(f'id,title\n1,a\n2,"b\n3,c\n4,{last}\n5,\n')) == ["a", 3, "c", "d", 6]


def test_an_unclosed_quote_before_more_text_than_a_row_may_hold(saved):
    rows = outline(saved('title\n"open\n' + ("x" * 999 + "\n") * 1500))
    assert rows == [2] + ["x" * 999] * 1500


def test_a_title_that_starts_with_a_quotation(saved):
    assert outline(saved('id\ttitle\n1\t"Heroes" at forty\n')) == ['"Heroes" at forty']


def test_a_bad_json_line_costs_one_row(saved):
    content = '{"title": \n{"title": "a"}\n7\n' + "[" * 100_000
    assert outline(saved(content, "items.jsonl")) == [1, "a", 3, 4]


REFUSED = {
    "empty": "",
    "names: title": "id,caption\n1,a\n",
    "Two columns": "title,Title\na,b\n",
    "line 2": '[{"title": "a"},\n]',
    "nested too deeply": "[" * 100_000,
    "Line 2 is longer": "title\n" + "x" * 1_000_001,
    "quotes are left open": "id,title\n" + ("x" * 100 + '","b\n') * 5000,
    "old or password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "not a readable XLSX": b"PK\x03\x04 cut short",
    "damaged": "title\na".encode("utf-16")[:-1],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unreadable_file_names_the_cause(saved, cause):
    with pytest.raises(FormatError, match=cause):
        list(read_items(saved(REFUSED[cause])))


def test_a_missing_file(tmp_path):
    with pytest.raises(FormatError, match="No such file"):
        list(read_items(tmp_path / "absent.csv"))
