import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import catalog
from catalog.formats.items import ITEMS, items_csv, parse_items, read_items
from catalog.formats.records import EXTRA_COLUMNS, OPTIONAL_COLUMNS, ItemRecord, RowError

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)
awkward = st.text("ab =+-@'\",;|\t\r\né", max_size=8)
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | awkward,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(awkward, inner, max_size=2),
    max_leaves=3,
)


def parse(**fields):
    (result,) = parse_items([{"title": "Tea"} | fields])
    return result


def test_an_empty_column_is_given_and_an_absent_one_is_not():
    assert parse(id=7, url="") == ItemRecord("7", "Tea", given=frozenset({"url"}))


def test_a_missing_id_follows_the_url_or_else_the_text():
    url = "https://example.org/tea"
    assert parse(url=url).id == parse(url=url, title="Renamed").id != parse(url=url + "s").id
    assert parse().id == parse(category="Drinks").id != parse(description="Green").id


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": " "}, "title is missing"),
        ({"title": ["a"]}, "must be text"),
        ({"title": "a\0"}, "NUL"),
        ({"tags": ["\ud800"]}, "UTF-8"),
        ({"tags": list(range(501))}, "500 tags"),
        ({"id": "x" * 256}, "limit is 255"),
        ({"category": "x" * 201}, "limit is 200"),
        ({"url": "javascript:alert(1)"}, "http"),
        ({"url": "https://example.org/\r\nx"}, "http"),
        ({"thumbnail": "https://["}, "http"),
        ({"published_at": "01/02/2024"}, "year first"),
    ],
)
def test_bad_rows(fields, cause):
    assert cause in parse(**fields).message


@pytest.mark.parametrize("column", ITEMS.names)
def test_a_value_nested_deeper_than_python_can_print_costs_at_most_its_row(column):
    deep = []
    for _ in range(2000):
        deep = [deep]
    result = parse(**{column: deep})
    assert result.title == "Tea" if isinstance(result, ItemRecord) else "text" in result.message


def test_two_spellings_of_an_accent_are_one_category():
    assert parse(category="Cafe\u0301").category == "Caf\u00e9"


def test_a_bare_year_of_publication():
    assert parse(published_at=1987).published_at.year == 1987


@quick
@given(st.lists(junk | st.fixed_dictionaries({}, optional=dict.fromkeys(ITEMS.names, junk))))
def test_any_json_gives_one_result_a_row(rows):
    results = list(parse_items(rows))
    assert len(results) == len(rows)
    assert all(row.row == place for place, row in enumerate(results) if isinstance(row, RowError))


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["a| b |a|"], ("a", "b")),
        (["green\xa0tea, drinks; Asia", "coffee"], ("green tea", "drinks", "Asia")),
        (["10,000 Maniacs, folk"], ("10,000 Maniacs", "folk")),
        (["Earth, Wind & Fire", "funk|soul"], ("Earth, Wind & Fire",)),
        (
            ["Inn in Bath, England", "Drink brewed from the leaves of a shrub"],
            ("Inn in Bath, England",),
        ),
    ],
)
def test_the_column_shows_whether_commas_separate_tags(saved, column, first):
    path = saved("title,tags\n" + "".join(f'a,"{cell}"\n' for cell in column))
    assert next(read_items(path)).tags == first


@quick
@given(
    st.lists(
        st.fixed_dictionaries(
            dict.fromkeys(("id", "title", "description", "category"), awkward)
            | dict.fromkeys(("url", "thumbnail"), st.sampled_from(["", "https://example.org/?a=1"]))
            | {"tags": st.lists(awkward, max_size=2), "published_at": st.none() | st.datetimes()}
        ),
        max_size=4,
    )
)
def test_an_export_reads_back_the_same_and_holds_no_formula(tmp_path_factory, rows):
    items = [item for item in parse_items(rows) if isinstance(item, ItemRecord)]
    path = tmp_path_factory.getbasetemp() / "export.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(items_csv(items))
    everything = frozenset({*OPTIONAL_COLUMNS, *EXTRA_COLUMNS})
    assert list(read_items(path)) == [replace(item, given=everything) for item in items]
    cells = [cell for row in csv.reader(io.StringIO(path.read_text("utf-8"))) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_the_sample_catalog_is_whole():
    items = list(read_items(Path(catalog.__file__).parent / "sample" / "items.csv"))
    assert [item for item in items if isinstance(item, RowError)] == []
    assert len({item.id for item in items}) == len({item.url for item in items}) == 300
    assert len({item.category for item in items}) == 15
    for item in items:
        assert item.id.startswith("sample:") and item.description and len(item.tags) >= 6
        assert item.url.startswith("https://en.wikipedia.org/wiki/")


def test_real_catalogs_lose_no_row(shared_data):
    paths = list(shared_data.glob("*/items.csv"))
    assert paths
    for path in paths:
        with path.open(encoding="utf-8", newline="") as stream:
            ids = [row["id"] for row in csv.DictReader(stream)]
        assert [item.id for item in read_items(path)] == ids
