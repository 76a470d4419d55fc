import io

import pytest
from django.core.management import CommandError, call_command

from catalog.models import Event, Item
from tests.web.helpers import Api, ids

ITEMS = "id,title,category\na,Tides,Sea\nb,,Sea\nc,Whales,Sea\n"
EVENTS = "user,item,timestamp\nu,a,2024-01-01T10:00:00Z\nu,zz,2024-01-01T10:01:00Z\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, content):
        (tmp_path / "file.csv").write_text(content)
        call_command(command, str(tmp_path / "file.csv"))
        return capsys.readouterr()

    return run


def test_imported_items_can_be_served_at_once(run, api):
    out, err = run("import_items", ITEMS)
    assert out == "Items: 2 added, 0 updated, 0 unchanged, 1 skipped.\n"
    assert "line 3: " in err
    assert sorted(ids(api.feed("u", category="Sea"))) == ["a", "c"]


def test_importing_again_changes_nothing(run):
    run("import_items", ITEMS)
    assert "line 3: No item has the id 'zz'" in run("import_events", EVENTS).err
    Item.objects.filter(key="c").update(hidden=True)
    assert "0 added, 0 updated, 2 unchanged" in run("import_items", ITEMS).out
    assert "0 added, 0 updated, 2 unchanged" in run("import_events", EVENTS).out
    assert Event.objects.get(item__key="a").item.popularity == 1
    assert Item.objects.get(key="c").hidden


@pytest.mark.parametrize("command", ["import_items", "import_events", "order"])
def test_a_missing_file_is_named(command):
    with pytest.raises(CommandError, match=r"nowhere\.csv"):
        call_command(command, "nowhere.csv")


def test_a_file_of_bad_rows_fails(run):
    with pytest.raises(CommandError, match="no row"):
        run("import_events", "user,item,timestamp\nu,a,never\n")


def test_an_export_to_standard_output_is_utf_8_in_any_locale(run, monkeypatch):
    run("import_items", "title\nCafé\n")
    output = io.TextIOWrapper(io.BytesIO(), "latin-1", write_through=True)
    monkeypatch.setattr("sys.stdout", output)
    call_command("export_items")
    assert "Café".encode() in output.buffer.getvalue()


def test_order_keeps_like_texts_apart(run):
    lines = ["A cat", "A kitten", "Tax law", "Tax rules"]
    ordered = run("order", "\r\n\r\n".join(lines)).out.splitlines()
    assert sorted(ordered) == lines
    assert [line[0] for line in ordered] in (list("ATAT"), list("TATA"))


@pytest.mark.parametrize(("unit", "cause"), [("a\n", "more texts"), ("ab", "Line 1 is longer")])
def test_order_stops_reading_at_its_limits(run, unit, cause):
    with pytest.raises(CommandError, match=cause):
        run("order", unit * 10**6)


def test_api_key_prints_only_a_working_key(capsys):
    call_command("api_key", "shop")
    [key] = capsys.readouterr().out.splitlines()
    assert len(ids(Api(key).feed("a"))) == 10


def test_migrations_match_the_models():
    call_command("makemigrations", check_changes=True, dry_run=True)
