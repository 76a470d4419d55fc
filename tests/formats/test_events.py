import pytest

from catalog.formats.events import events_csv, parse_events, read_events
from catalog.formats.records import EventRecord, RowError

NOW = 1_800_000_000.0
MARCH_1 = 1_709_251_200.0


def test_events_without_a_time_keep_their_order_and_end_now():
    rows = [{"item": "a"}, {"item": 2, "user": 7, "timestamp": 20_000}, "junk", {"item": "c"}]
    first, timed, error, last = parse_events(rows, NOW, default_user="me")
    assert first == EventRecord(0, "me", "a", NOW - 1e-6, "watch", timed=False)
    assert timed == EventRecord(1, "7", "2", 20_000, "watch")
    assert (error.row, last.time) == (2, NOW)


def test_many_events_without_a_time_get_distinct_times():
    times = [event.time for event in parse_events([{"user": "u", "item": "a"}] * 2000, NOW + 0.3)]
    assert times == sorted(set(times))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"user": None}, "user is missing"),
        ({"user": "u" * 256}, "limit is 255"),
        ({"item": {"id": 1}}, "must be text"),
        ({"type": "share"}, "watch, like or dislike"),
        ({"timestamp": []}, "not a time"),
        ({"timestamp": NOW + 86_401}, "future"),
    ],
)
def test_bad_events(fields, cause):
    (error,) = parse_events([{"user": "u", "item": "a"} | fields], NOW)
    assert cause in error.message


def test_a_file_needs_times_and_a_later_row_settles_their_order(saved):
    path = saved("User ID;item_id;Time;Event\nu;a;01/03/2024;Liked\nu;b;;\nu;c;13/03/2024;\n")
    assert list(read_events(path, now=NOW)) == [
        EventRecord(2, "u", "a", MARCH_1, "like"),
        RowError(3, "timestamp is missing"),
        EventRecord(4, "u", "c", MARCH_1 + 12 * 86_400, "watch"),
    ]


def test_an_unsettled_date_names_the_line_the_value_and_the_fix(saved):
    path = saved("user,item,date,time\nu,a,01/03/2024,0:01\n")
    (error,) = read_events(path, now=NOW)
    assert error.row == 2
    assert "01/03/2024" in error.message and "--date-order" in error.message
    assert next(read_events(path, now=NOW, date_order="dmy")).time == MARCH_1 + 60


def test_an_export_reads_back_the_same(tmp_path):
    events = [
        EventRecord(2, "=1+1", "-abc", 1_709_251_200.000001, "dislike"),
        EventRecord(3, "'@me", "'tis", 5.0, "watch"),
    ]
    path = tmp_path / "events.csv"
    with path.open("w", newline="") as stream:
        stream.writelines(events_csv(events))
    assert '"\'=1+1","\'-abc"' in path.read_text()
    assert list(read_events(path, now=NOW)) == events
