"""The words that each of Google's languages uses in a date, from CLDR by way of Babel."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import cache
from typing import TypeVar

import jdatetime
from babel import Locale
from babel.dates import format_date

# The commoner ones come first, since the search stops at a perfect fit.
TAGS = """
en en_GB de es fr pt ja ko ru it nl pl tr zh zh_Hant id vi th ar hi uk cs sv da nb fi el he hu ro
sk bg hr sr sr_Latn sl lt lv et ca ms fil fa pt_PT es_419 es_US es_MX fr_CA en_AU en_CA en_IN de_AT
zh_Hant_HK ar_EG ar_SY ar_DZ ar_MA af am as az be bn bs cy eu ga gl gu hy is ka kk km kn ky lo mk
ml mn mr my ne or pa si sq sw ta te ur uz zu
"""
HALF_DAYS = {"am": range(12), "pm": range(12, 24)}

Meaning = TypeVar("Meaning")


def words(text: str) -> list[str]:
    """Runs of letters and their marks. Each Chinese character is a word."""
    spaced = (
        f" {char} " if "\u4e00" <= char <= "\u9fff" else char if kind[0] in "LM" else " "
        for char in unicodedata.normalize("NFC", text)
        if (kind := unicodedata.category(char)) != "Cf"
    )
    return "".join(spaced).split()


def phrase(text: str) -> str:
    return " ".join(words(text)).casefold()


@dataclass(frozen=True, eq=False)
class Language:
    locale: Locale
    months: dict[str, int]
    periods: dict[str, frozenset[int]]  # the hours that "pm" or "evening" covers
    fillers: frozenset[str]  # such as "de" in "14 de set. de 2025"

    def month_like(self, word: str) -> int | None:
        """Spellings differ a little between editions of CLDR, as "Sep" and "Sept" do."""
        names = [name for name in self.months if name.startswith(word)]
        found = {
            self.months[name] for name in names or get_close_matches(word, self.months, 2, 0.8)
        }
        return found.pop() if len(found) == 1 and len(word) > 2 else None

    def spell(self, day: date) -> str:
        return format_date(day, "medium", self.locale)


def languages() -> Iterator[Language]:
    return map(_language, TAGS.split())


@cache
def _language(tag: str) -> Language:
    locale = Locale.parse(tag)
    patterns = [
        locale.zone_formats["gmt"].replace("%s", ""),
        *(str(locale.datetime_formats[width]) for width in ("medium", "long")),
        *(locale.date_formats[width].format for width in ("medium", "long")),
        *(locale.time_formats[width].format for width in ("medium", "long", "full")),
    ]
    literals = (part.rpartition(")s")[2] for pattern in patterns for part in pattern.split("%("))
    numbered = (name for name in locale.months["format"]["abbreviated"].values() if "9" in name)
    fillers = frozenset(phrase(" ".join([*literals, *numbered])).split())
    return Language(locale, _longest_first(_months(locale)), _periods(locale), fillers)


def _months(locale: Locale) -> dict[str, int]:
    names = {
        phrase(name): month
        for context in ("stand-alone", "format")
        for width in ("wide", "abbreviated")
        for month, name in locale.months[context][width].items()
        if not any(map(str.isdigit, name))
    }
    if locale.language == "he":  # joins "in" to the month
        names |= {f"ב{name}": month for name, month in names.items()}
    if locale.language == "fa":  # Babel has only the Gregorian calendar
        names |= {phrase(name): n for n, name in enumerate(jdatetime.date.j_months_fa, 1)}
    return names


def _periods(locale: Locale) -> dict[str, frozenset[int]]:
    hours = {period: frozenset(span) for period, span in HALF_DAYS.items()}
    # Traditional Chinese names six parts of the day in place of two.
    if "B" in locale.time_formats["medium"].pattern:
        for period, (rule, *_) in locale.day_period_rules[None].items():
            start = rule.get("from", rule.get("at")) // 3600
            length = (rule["before"] // 3600 - start) % 24 if "before" in rule else 1
            hours[period] = frozenset((start + hour) % 24 for hour in range(length))
    named = {name: hours[period] for period in HALF_DAYS for name in (period, " ".join(period))}
    for period in reversed(hours):
        for width in ("wide", "abbreviated", "narrow"):
            name = phrase(locale.day_periods["format"][width].get(period, ""))
            if len(name) > 1 or (name and width != "narrow"):
                named[name] = hours[period]
    return _longest_first(named)


def _longest_first(names: dict[str, Meaning]) -> dict[str, Meaning]:
    return {name: names[name] for name in sorted(names, key=len, reverse=True) if name}
