"""The offset that a label such as PDT or MESZ stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel.core import get_global

from catalog.formats.records import ZoneNeeded
from catalog.formats.takeout.languages import languages

# Hours ahead of UTC, for labels with several meanings and those that the tz database dropped.
_HOURS: dict[float, str] = {
    -6: "CST", -5: "CST COT PET ECT", -4: "AST AMT BOT CLT VET PYT GYT",
    -3: "BRT ART CLST UYT PYST SRT GFT", -2: "BRST", 0: "UTC GMT Z", 1: "BST IST", 2: "IST",
    3: "AST TRT МСК", 3.5: "IRST", 4: "AMT GST AZT GET SAMT MUT RET", 4.5: "AFT IRDT",
    5: "UZT YEKT TJT TMT MVT", 5.5: "IST", 5.75: "NPT", 6: "BST BDT BTT KGT OMST", 6.5: "MMT",
    7: "ICT KRAT NOVT", 8: "CST SGT MYT PHT BNT IRKT ULAT", 9: "YAKT", 10: "VLAT PGT", 12: "FJT",
}  # fmt: skip
TURKEY_LEFT_EET = 2016  # for UTC+3, which exports went on labelling EET


def label_offset(label: str, zone: tzinfo | None, latest: datetime, language: str) -> timedelta:
    """Takeout writes every time in the offset of the day of export, whatever its season.

    `latest` is the file's last time, which is the nearest that it comes to that day.
    """
    seasons = [latest.replace(tzinfo=zone) + timedelta(n) for n in (0, 120, 240)] if zone else []
    for moment in seasons:
        if moment.tzname() == label:
            return _offset(moment)
    if seasons and _has_outgrown(seasons[-1], label):
        return _offset(seasons[-1])
    meanings = _meanings(label)
    if (label, language, zone) == ("EET", "tr", None) and latest.year >= TURKEY_LEFT_EET:
        meanings.add(timedelta(hours=3))
    if len(meanings) > 1:
        meanings &= set(map(_offset, seasons))
    elif not meanings and zone:
        return _offset(latest.replace(tzinfo=zone))
    if len(meanings) == 1:
        return meanings.pop()
    problem = f"are in {label}, which does not say which zone is meant" if label else "name no zone"
    if zone:
        problem = f"are in {label}, which is not the time in {zone}"
    raise ZoneNeeded(f"The file's times {problem}. Give the time zone that it was exported in.")


def _has_outgrown(moment: datetime, label: str) -> bool:
    """Whether its zone once had this label, and has since taken an offset that has none."""
    past = (day for year in range(2005, moment.year + 1) for day in _seasons(year))
    return not str(moment.tzname()).isalpha() and any(
        day.replace(tzinfo=moment.tzinfo).tzname() == label for day in past
    )


def _meanings(label: str) -> set[timedelta]:
    if not label:
        return set()
    if listed := {timedelta(hours=n) for n, labels in _HOURS.items() if label in labels.split()}:
        return listed
    offsets = _usual_offsets()
    names = [label] if label in offsets else _translated(label)
    return next(({offsets[name]} for name in names if name in offsets), set())


def _translated(label: str) -> Iterator[str]:
    for language in languages():
        for metazone, names in language.locale.meta_zones.items():
            for season, name in names.get("short", {}).items():
                if name == label:
                    yield f"{metazone} {season}"


@cache
def _usual_offsets() -> dict[str, timedelta]:
    """By abbreviation, and by CLDR's name for a group of zones, as in "Europe_Central daylight"."""
    seen: dict[str, Counter[timedelta]] = defaultdict(Counter)
    for name in available_timezones():
        zone, metazone = ZoneInfo(name), get_global("meta_zones").get(name)
        moments = sorted(
            (m.replace(tzinfo=zone) for m in _seasons(datetime.now().year)), key=_offset
        )
        for moment in moments:
            season = "daylight" if _offset(moment) > _offset(moments[0]) else "standard"
            for label in (str(moment.tzname()), f"{metazone} {season}"):
                seen[label][_offset(moment)] += 1
    return {label: counts.most_common(1)[0][0] for label, counts in seen.items()}


def _seasons(year: int) -> list[datetime]:
    return [datetime(year, 1, 15), datetime(year, 7, 15)]


def _offset(moment: datetime) -> timedelta:
    return moment.utcoffset() or timedelta()
