"""The times of an HTML history, which are spelled in the account's language.

The numbers are found by their shape, and the words are looked up in the one language that
explains the whole file best: "lip" is June in Croatian and July in Polish.
"""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, TypeVar

import jdatetime

from catalog.formats.takeout.languages import Language, languages, phrase, words
from catalog.formats.takeout.zones import label_offset

MAX_WORDINGS = 150  # twelve months by six parts of the day, and room to spare
BUDDHIST_ERA = 543

_OFFSET = re.compile(  # not the year in "14-Sep-2025"
    r"(?<!\d)([+−–-])[\u200e\u200f]?(?!2\d{3})(\d\d?)(?:[:.]?(\d\d))?(?!\d)"
)
_CLOCK = re.compile(r"(?<!\d)(\d\d?)[:.](\d\d)[:.](\d\d)(?!\d)")
_WORDED_CLOCK = re.compile(r"(?<!\d)(\d\d?)\D+(\d\d?)\D+(\d\d?)(?=\D*$)")  # 21 h 07 min 46 s
_NUMBER = re.compile(r"\d+")

Meaning = TypeVar("Meaning")


class Stamp(NamedTuple):
    wording: str  # all but the numbers, which many rows share
    year: int
    day_and_month: tuple[int, ...]  # the day alone, where the month has a name
    clock: tuple[int, int, int]
    offset: timedelta | None


class Sense(NamedTuple):
    """What a wording says in one language."""

    month: int | None
    hours: frozenset[int] | None
    zone: str
    unknown_words: int


def read_stamps(texts: Sequence[str], zone: tzinfo | None) -> list[datetime | None]:
    """Each time in UTC, or None if it cannot be read. May raise ZoneNeeded."""
    # Splitting twice takes less memory than keeping every row's parts.
    counts: Counter[str] = Counter()
    examples: dict[str, tuple[str, Stamp]] = {}
    month_first = has_24_hours = 0
    for text in texts:
        if stamp := _split(text):
            counts[stamp.wording] += 1
            examples.setdefault(stamp.wording, (text, stamp))
            month_first += (stamp.day_and_month[-1] > 12) - (stamp.day_and_month[0] > 12)
            has_24_hours |= not 0 < stamp.clock[0] <= 12
    examples = {wording: examples[wording] for wording, _ in counts.most_common(MAX_WORDINGS)}
    language = _best_language(list(examples.values()))
    senses = {wording: _sense(wording, language) for wording in examples}
    # On a 12-hour clock, a word that we do not know may well mean "afternoon".
    senses = {w: s for w, s in senses.items() if has_24_hours or s.hours or not s.unknown_words}

    local: list[tuple[datetime, timedelta | str] | None] = []
    for stamp in map(_split, texts):
        sense = senses.get(stamp.wording) if stamp else None
        if stamp and sense and (moment := _moment(stamp, sense, month_first > 0)):
            local.append((moment, sense.zone if stamp.offset is None else stamp.offset))
        else:
            local.append(None)
    return _in_utc(local, zone, language.locale.language)


def _in_utc(
    local: list[tuple[datetime, timedelta | str] | None], zone: tzinfo | None, language: str
) -> list[datetime | None]:
    latest = max((row[0] for row in local if row), default=datetime.min)
    offsets = {
        label: label_offset(label, zone, latest, language) if isinstance(label, str) else label
        for label in {row[1] for row in local if row}
    }
    return [(row[0] - offsets[row[1]]).replace(tzinfo=UTC) if row else None for row in local]


def _split(text: str) -> Stamp | None:
    wording, offset = _NUMBER.sub(" ", text), None
    if found := _OFFSET.search(text):
        size = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        offset = size if found[1] == "+" else -size
        text = f"{text[: found.start()]} {text[found.end() :]}"
    if not (clock := _CLOCK.search(text) or _WORDED_CLOCK.search(text)):
        return None
    numbers = list(map(int, _NUMBER.findall(f"{text[: clock.start()]} {text[clock.end() :]}")))
    if len(numbers) not in (2, 3):
        return None
    if numbers[0] > 31:
        numbers.reverse()
    *day_and_month, year = numbers
    time = int(clock[1]), int(clock[2]), int(clock[3])
    return Stamp(wording, year, tuple(day_and_month), time, offset)


def _best_language(examples: list[tuple[str, Stamp]]) -> Language:
    """The one that reads the most, knows the most words, and would punctuate them alike."""
    ranked = []
    for language in languages():
        unread = unknown = unlike = 0
        for text, stamp in examples:
            sense = _sense(stamp.wording, language)
            moment = _moment(stamp, sense, month_first=False)
            unread += moment is None
            unknown += sense.unknown_words
            if moment and len(stamp.day_and_month) == 1:
                unlike += "".join(language.spell(moment).split()) not in "".join(text.split())
        ranked.append(((unread, unknown, unlike), language))
        if not (unread or unknown or unlike):
            break
    return min(ranked, key=lambda found: found[0])[1]


def _sense(wording: str, language: Language) -> Sense:
    month, rest = _take(language.months, f" {phrase(wording)} ")
    hours, rest = _take(language.periods, rest)
    unknown = [word for word in rest.split() if word not in language.fillers or word.isascii()]
    labels = [w for w in words(wording) if w.isupper() and len(w) > 1 and w.casefold() in unknown]
    zone = labels[-1] if labels else ""
    unknown = [word for word in unknown if word != zone.casefold() and word not in language.fillers]
    if unknown and not month:
        month = language.month_like(unknown[0])
    return Sense(month, hours, zone, len(unknown))


def _take(names: dict[str, Meaning], text: str) -> tuple[Meaning | None, str]:
    for name, meaning in names.items():
        if f" {name} " in text:
            return meaning, text.replace(f" {name} ", " ", 1)
    return None, text


def _moment(stamp: Stamp, sense: Sense, month_first: bool) -> datetime | None:
    day, month, *_ = *stamp.day_and_month, sense.month or 0
    if month_first:
        day, month = month, day
    hour, minute, second = stamp.clock
    if sense.hours and 0 < hour <= 12:
        hour = hour % 12 if hour % 12 in sense.hours else hour % 12 + 12
    try:
        if 1300 < stamp.year < 1500:
            return jdatetime.datetime(stamp.year, month, day, hour, minute, second).togregorian()
        year = stamp.year - BUDDHIST_ERA if stamp.year > 2500 else stamp.year
        return datetime(year, month, day, hour, minute, second) if 2000 < year < 2500 else None
    except (ValueError, OverflowError):
        return None
