"""Times as people and programs spell them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property

from dateutil import parser

from catalog.formats.records import FormatError
from catalog.formats.values import ROUNDED_NUMBER, shown

DATE_ORDERS = ("dmy", "mdy")
ASK_FOR_ORDER = "give --date-order dmy or mdy"
MAX_SPELLING = 80
YEARS = range(2, 9999)  # a year short of Python's range, so that any zone can show the time

_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SERIAL_EPOCH = datetime(1899, 12, 30)
_NUMBER = re.compile(r"-?\d+([.,]\d+|(\.\d+)?[eE]\+?\d+)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}([,.' \xa0\u202f])\d{3}(\1\d{3}){2,}")
_COMPACT_DATE = re.compile(r"(19|20)\d{6}(\d{6})?")
_SHORT_DATE = re.compile(r"(?<![\d:./+-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)\.?")
_CLOCK = re.compile(r"(?<=[ T])(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?![\d:.])(?:\s?([AP])M\b)?", re.I)
# Only with a year and then a month, or a month's name, does dateutil have no order to guess.
_YEAR_FIRST_OR_NAMED = re.compile(
    r"^\d{4}\D+(0?[1-9]|1[0-2])(?!\d)|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
# dateutil reads "GMT+2" the POSIX way, as two hours behind. Browsers add "(Zone Name)".
_ZONE_NOISE = re.compile(r"(GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) \(.*\)")
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
_ZONE_HOURS |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class _Unclear(ValueError):
    """A time that could mean several things. The message says how to settle it."""


class TimeReader:
    """Reads the times of one column.

    `cells` gives the whole column again, and is called only if a date such as 01/02/2024 turns
    up. In an API call, a number is always Unix time, and there are no options to suggest.
    """

    def __init__(
        self,
        column: str,
        cells: Callable[[], Iterable[str]],
        date_order: str | None = None,
        timezone: tzinfo = UTC,
        *,
        api: bool = False,
    ) -> None:
        if date_order is not None and date_order not in DATE_ORDERS:
            raise ValueError(f"date_order must be dmy or mdy, not {date_order!r}")
        self.column, self.cells, self.api = column, cells, api
        self.date_order, self.timezone = date_order, timezone

    def read(self, value: object) -> datetime:
        """An aware time, or a ValueError for the user."""
        try:
            moment = self._read(value)
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=self.timezone)
            if moment.year in YEARS:
                return moment.astimezone(UTC)
            problem = "is out of range"
        except FormatError:
            raise
        except _Unclear as error:
            problem = str(error)
        except (ValueError, ArithmeticError):
            problem = "is not a time; write it like 2024-03-31T18:30:00Z"
        raise ValueError(f"{self.column} {shown(value)} {problem}")

    def _read(self, value: object) -> datetime:
        if isinstance(value, str) and len(value := value.strip()) <= MAX_SPELLING:
            if value[4:5] == "-" and value[13:14] != ".":
                try:
                    return datetime.fromisoformat(value)
                except ValueError:
                    pass
            return self._spelled(value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _unix(value) if self.api else self._spelled(str(value))
        if isinstance(value, date):
            return datetime.fromisoformat(value.isoformat())
        raise ValueError

    def _spelled(self, value: str) -> datetime:
        if _COMPACT_DATE.fullmatch(value):
            return datetime.fromisoformat(f"{value[:8]}T{value[8:] or '00'}")
        if _NUMBER.fullmatch(value):
            return _numbered(value)
        if _GROUPED_NUMBER.fullmatch(value):
            return _numbered(re.sub(r"\D", "", value))
        if short := _SHORT_DATE.search(value):
            value = (
                f"{self._iso_date(short)} {value[: short.start()]}{value[short.end() :]}".strip()
            )
            value = " ".join(value.split())
        value = _CLOCK.sub(_iso_clock, value)
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            return _worded(value)

    def _iso_date(self, short: re.Match[str]) -> date:
        first, second, year = int(short[1]), int(short[3]), int(short[4])
        order = self.date_order or _proven_order(short) or self._column_order
        if first == second and len(short[4]) == 4:
            order = "dmy"
        if order is None:
            fix = "write it year first" if self.api else ASK_FOR_ORDER
            raise _Unclear(f"could be day-first or month-first; {fix}")
        if len(short[4]) == 2:
            year += 1900 if year >= 69 else 2000  # the POSIX rule
        day, month = (first, second) if order == "dmy" else (second, first)
        if month > 12 >= day:
            raise _Unclear(f"does not fit the date order {order}")
        return date(year, month, day)

    @cached_property
    def _column_order(self) -> str | None:
        dates = (_SHORT_DATE.search(cell[:MAX_SPELLING]) for cell in self.cells())
        orders = {_proven_order(short) for short in dates if short} - {None}
        return orders.pop() if len(orders) == 1 else None


def _proven_order(short: re.Match[str]) -> str | None:
    first, second = int(short[1]), int(short[3])
    if short[2] == "-" and len(short[4]) == 2:
        return None  # 24-01-15 may well start with its year
    if second <= 12 < first <= 31:
        return "dmy"
    return "mdy" if first <= 12 < second <= 31 else None


def _iso_clock(clock: re.Match[str]) -> str:
    """Turns 6:30 PM or 18.30 into 18:30:00, which is read far faster than through dateutil."""
    hour = int(clock[1])
    if clock[4]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + (12 if clock[4] in "Pp" else 0)
    return f"{hour:02}:{clock[2]}:{clock[3] or '00'}"


def _unix(number: float) -> datetime:
    """Seconds, or milli-, micro- or nanoseconds: the first that falls before the year 5138."""
    for per_second in (1, 10**3, 10**6, 10**9):
        if abs(number) < 10**11 * per_second:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise ValueError


def _numbered(value: str) -> datetime:
    if ROUNDED_NUMBER.fullmatch(value) and value.index("E") < 11:
        raise _Unclear("was rounded by a spreadsheet; format the column as text")
    number = float(value.replace(",", "."))
    if 10_000 <= number < 80_000:  # a spreadsheet's days, 1927 to 2119
        return _SERIAL_EPOCH + timedelta(seconds=round(number * 86_400))
    if abs(number) < 10**8:
        raise _Unclear("is neither a Unix time nor a spreadsheet date; write it like 2024-03-31")
    return _unix(number)


def _worded(value: str) -> datetime:
    if not _YEAR_FIRST_OR_NAMED.search(value):
        raise ValueError
    value = _ZONE_NOISE.sub("", value)
    # dateutil fills a missing year from its default, so two defaults show whether there was one.
    one, other = (
        parser.parse(value, default=datetime(year, 1, 1), tzinfos=_zone) for year in (2000, 2004)
    )
    if one != other:
        raise _Unclear("has no year")
    return one


def _zone(name: str | None, offset: int | None) -> int | None:
    if name is None or offset is not None:
        return offset
    if name not in _ZONE_HOURS:
        raise _Unclear(f"has the unclear zone {name}; write an offset such as +01:00")
    return _ZONE_HOURS[name] * 3600
