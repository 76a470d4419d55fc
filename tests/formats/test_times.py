from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from catalog.formats.times import TimeReader


def read(value, column=(), **options):
    return TimeReader("timestamp", lambda: column, **options).read(value)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-25T18:30:00Z",
        " 2024-03-25 20:30+02:00 ",
        "2024-03-25 18:30:00 UTC",
        "2024-03-25 18.30",
        "2024/3/25 6:30 pm",
        "20240325183000",
        "20240325T183000Z",
        "1711391400",
        "1,711,391,400",
        1711391400.0,
        1711391400000,
        "1711391400000000000",
        "45376.7708333333",
        "45376,7708333333",
        "25/03/2024, 18:30:00",
        "25.3.2024 18.30",
        "3/25/24 6:30 PM",
        "18:30 25-03-2024",
        "25-Mar-24 18:30",
        "March 25th, 2024 at 6:30\u202fPM",
        "Mon, 25 Mar 2024 14:30:00 EDT",
        "Mon Mar 25 2024 19:30:00 GMT+0100 (Central European Standard Time)",
    ],
)
def test_spellings_of_one_moment(spelling):
    assert read(spelling) == datetime(2024, 3, 25, 18, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/02/2024", "--date-order"),
        ("24-01-15", "--date-order"),
        ("25 March", "no year"),
        ("25 March 2024 18:30 IST", "unclear zone"),
        ("1.71139E+12", "rounded"),
        ("12", "neither"),
        ("0001-01-01T00:00+05:00", "out of range"),
        ("2024-13-01", "not a time"),
        ("31/02/2024", "not a time"),
        ("01 02 2024", "not a time"),
        ("18:30", "not a time"),
        (float("nan"), "not a time"),
        (10**400, "not a time"),
        (True, "not a time"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refused_times(value, cause):
    with pytest.raises(ValueError, match=cause):
        read(value)


def test_midnight_and_noon():
    assert [read(f"3/25/2024 12:05 {half}").hour for half in ("AM", "pm")] == [0, 12]


def test_the_rest_of_the_column_settles_the_date_order():
    assert read("01/02/2024", ["25/02/2024"]).month == 2
    assert read("01/02/2024", ["02/25/2024"]).month == 1
    with pytest.raises(ValueError, match="'01/02/2024' could be"):
        read("01/02/2024", ["25/02/2024", "02/25/2024"])


def test_a_given_date_order_binds_every_row():
    assert read("01/02/2024", date_order="mdy").month == 1
    with pytest.raises(ValueError, match="does not fit"):
        read("25/02/2024", date_order="mdy")


def test_the_zone_applies_only_to_times_without_one():
    paris = ZoneInfo("Europe/Paris")
    times = ("2024-01-01 12:00", "2024-07-01 12:00", "2024-07-01 12:00Z", 1719835200)
    assert [read(value, timezone=paris).hour for value in times] == [11, 10, 12, 12]
