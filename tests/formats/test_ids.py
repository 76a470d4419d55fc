from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.formats.events import events_csv, parse_events, read_events

AWKWARD = [" a", "a\n", "\t", "1.5E+10", 'id:"a"', "=1", "'=1", "'", "a\r\nb"]
ANY = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=12)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(ANY, max_size=5))
def test_a_programs_ids_are_exact_and_survive_an_export(tmp_path_factory, more):
    names = AWKWARD + more
    events = list(parse_events([{"user": name, "item": name} for name in names], now=1e9))
    assert [event.user for event in events] == names
    file = tmp_path_factory.mktemp("ids") / "events.csv"
    file.write_bytes("".join(events_csv(events)).encode())
    assert [(e.user, e.item) for e in read_events(file, now=1e9)] == [(n, n) for n in names]


def test_a_file_cannot_bring_an_id_that_a_spreadsheet_rounded(tmp_path):
    (tmp_path / "events.csv").write_text("user,item,timestamp\n1.23457E+17,a,2001-01-01\n")
    [error] = read_events(tmp_path / "events.csv", now=1e9)
    assert "rounded" in error.message
