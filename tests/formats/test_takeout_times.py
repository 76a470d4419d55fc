from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_datetime

from catalog.formats.records import ZoneNeeded
from catalog.formats.takeout.languages import TAGS
from catalog.formats.takeout.stamps import read_stamps

EVENING = datetime(2025, 9, 4, 21, 7, 46, tzinfo=UTC)


@pytest.mark.parametrize("tag", TAGS.split())
def test_every_month_and_hour_in_every_language(tag):
    times = [datetime(2025, n % 12 + 1, n + 1, n, 7, 46, tzinfo=UTC) for n in range(24)]
    assert read_stamps([f"{format_datetime(t, locale=tag)} UTC" for t in times], None) == times


# These are not Babel's spellings: other calendars, digits, editions of CLDR and zone labels.
@pytest.mark.parametrize(
    ("stamp", "hours_ahead"),
    [
        ("2025. 9. 4. 오후 9:07:46 KST", 9),
        ("2025. 9. 4. PM 9시 7분 46초 GMT+9", 9),
        ("2025年9月4日 晚上9:07:46 [GMT+8]", 8),
        ("2025年9月4日 GMT+8 下午9:07:46", 8),
        ("4 сент. 2025 г., 21:07:46 MSK", 3),
        ("4 sept. 2025, 21 h 07 min 46 s HAE", -4),
        ("4 sept. 2025 à 21:07:46 UTC−03:00", -3),
        ("4. 9. 2025 21:07:46 SELČ", 2),
        ("4.9.2025 klo 21.07.46 UTC+5.45", 5.75),
        ("04/09/2025, 21:07:46 WEST", 1),
        ("04-Sep-2025, 9:07:46 pm GMT+05:30", 5.5),
        ("4 Sep 2025, 21.07.46 WIB", 7),
        ("4 sep. 2025 9:07:46 p. m. COT", -5),
        ("4 Eyl 2025 21:07:46 TRT", 3),
        ("21:07:46 ICT 4 thg 9, 2025", 7),
        ("4 ก.ย. 2568 21:07:46 GMT+7", 7),
        ("۱۳ شهریور ۱۴۰۴، ۲۱:۰۷:۴۶ (\u200e+۳:۳۰ گرینویچ)", 3.5),
        ("٠٤\u200f/٠٩\u200f/٢٠٢٥، ٩:٠٧:٤٦ م غرينتش+٢", 2),
        ("4 בספט׳ 2025, 21:07:46 IDT", 3),
        ("Sep 4, 2025, 9:07:46 PM PST", -8),
        ("September 4, 2025 at 9:07:46 PM AEST", 10),
    ],
)
def test_spellings(stamp, hours_ahead):
    assert read_stamps([stamp], None) == [EVENING - timedelta(hours=hours_ahead)]


@pytest.mark.parametrize(
    ("stamp", "month"), [("10 अक्तू॰ 2025, 9:07:46 pm UTC", 10), ("1 ژانویهٔ 2025، 0:07:46 UTC", 1)]
)
def test_a_month_as_an_older_edition_spelled_it(stamp, month):
    assert read_stamps([stamp], None)[0].month == month


def test_a_month_name_that_two_languages_share():
    polish, croatian = "4 lip 2025, 21:07:46 UTC", "4. lip 2025. 21:07:46 UTC"
    assert [read_stamps([stamp], None)[0].month for stamp in (polish, croatian)] == [7, 6]


def test_month_first_numbers_are_known_by_the_rest_of_the_file():
    assert read_stamps(["09/04/2025 21:07:46 UTC", "08/30/2025 10:00:00 UTC"], None)[0] == EVENING


@pytest.mark.parametrize(
    ("label", "zone", "hours_ahead"),
    [
        ("IST", "Europe/Dublin", 1),
        ("IST", "Asia/Jerusalem", 2),
        ("IST", "Asia/Colombo", 5.5),
        ("CST", "Asia/Taipei", 8),
        ("CST", "America/Havana", -5),
        ("BST", "Asia/Dhaka", 6),
        ("PST", "Asia/Manila", 8),
        ("PDT", "Europe/Paris", -7),
        ("EET", "Europe/Istanbul", 3),
        ("EET", "Asia/Amman", 3),
        ("EET", "Europe/Athens", 2),
        ("CET", "Europe/Istanbul", 1),
        ("XYZT", "Europe/Paris", 2),
        ("", "Europe/Paris", 2),
    ],
)
def test_the_readers_zone_settles_a_label(label, zone, hours_ahead):
    found = read_stamps([f"Sep 4, 2025, 9:07:46 PM {label}"], ZoneInfo(zone))
    assert found == [EVENING - timedelta(hours=hours_ahead)]


@pytest.mark.parametrize("label", ["XYZT", "", "AST"])
def test_without_it_an_unclear_label_is_a_question(label):
    with pytest.raises(ZoneNeeded):
        read_stamps([f"Sep 4, 2025, 9:07:46 PM {label}"], None)


@pytest.mark.parametrize(("month", "hour"), [("Ara 2015", 19), ("Ağu 2016", 18), ("Ara 2019", 18)])
def test_eet_in_istanbul_follows_the_clocks_of_the_time(month, hour):
    stamps = [f"4 {month} 21:07:46 EET"]
    assert read_stamps(stamps, ZoneInfo("Europe/Istanbul"))[0].hour == hour


def test_eet_is_a_question_only_in_a_language_where_it_has_two_meanings():
    assert read_stamps(["4 Δεκ 2019, 9:07:46 μ.μ. EET"], None)[0].hour == 19
    assert read_stamps(["4 Ara 2015 21:07:46 EET"], None)[0].hour == 19
    with pytest.raises(ZoneNeeded, match="EET"):
        read_stamps(["4 Ara 2019 21:07:46 EET"], None)


def test_an_unknown_word_beside_a_12_hour_clock_is_not_taken_for_morning():
    assert read_stamps(["2025-09-04 9:07:46 zzyzx UTC"], None) == [None]
