"""Checks on single values. Each raises a ValueError whose message is meant for the user."""

import json
import re
import reprlib
from contextlib import suppress
from datetime import date, time
from unicodedata import normalize
from urllib.parse import urlsplit

MAX_ID = 255
MAX_LINK = 4000

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
# How a spreadsheet saves a long number, once it has dropped the last digits.
ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d\d")
_QUOTED_ID = re.compile(r'id:("(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")')

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 60
_short.maxlevel = 2


def shown(value: object) -> str:
    """A value as a message quotes it: short, and with nothing unprintable."""
    return _short.repr(value)


def text(value: object, column: str, limit: int) -> str:
    """Trimmed text that PostgreSQL accepts; "" for an empty value."""
    return _storable(
        (value if isinstance(value, str) else _spell(value, column)).strip(), column, limit
    )


def _storable(value: str, column: str, limit: int) -> str:
    if len(value) > limit:
        raise ValueError(f"{column} has {len(value):,} characters; the limit is {limit:,}")
    if "\0" in value:
        raise ValueError(f"{column} contains a NUL character")
    if not value.isascii() and _SURROGATE.search(value):
        raise ValueError(
            f"{column} {shown(value)} has an encoding other than UTF-8; "
            'in a spreadsheet, save as "CSV UTF-8" or XLSX'
        )
    return value


def label(value: object, column: str, limit: int) -> str:
    """A category or tag, with plain spaces and composed accents so that look-alikes are one."""
    return text(" ".join(normalize("NFC", text(value, column, limit)).split()), column, limit)


def _spell(value: object, column: str) -> str:
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    if type(value) is float and abs(value) < 2**53:
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, date | time):
        return str(value).removesuffix(" 00:00:00")
    raise ValueError(f"{column} must be text, not {shown(value)}")


def exact_identifier(value: object, column: str) -> str:
    """An id from a program, where every character counts."""
    return _storable(value if isinstance(value, str) else _spell(value, column), column, MAX_ID)


def written_identifier(name: str) -> str:
    """The spelling that `identifier` reads as exactly this id."""
    with suppress(ValueError):
        if identifier(name, "id") == name:
            return name
    return f"id:{json.dumps(name)}"


def identifier(value: object, column: str) -> str:
    """An id from a file, where stray spaces and line breaks are slips."""
    if type(value) is str and value[:3] == "id:" and (quoted := _QUOTED_ID.fullmatch(value)):
        return exact_identifier(json.loads(quoted[1]), column)
    name = text(value, column, MAX_ID)
    if not name.isprintable() and _CONTROL.search(name):
        raise ValueError(f"{column} {shown(name)} contains a line break or control character")
    if "+" in name and ROUNDED_NUMBER.fullmatch(name):
        raise ValueError(f"{column} {name} was rounded by a spreadsheet; format the column as text")
    return name


def link(value: object, column: str) -> str:
    address = text(value, column, MAX_LINK)
    if address and not _is_web_address(address):
        raise ValueError(f"{column} {shown(address)} is not an http:// or https:// address")
    return address


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    has_host = parts.hostname is not None and " " not in parts.netloc
    return parts.scheme in ("http", "https") and has_host and not _CONTROL.search(address)
