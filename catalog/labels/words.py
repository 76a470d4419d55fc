"""What counts as a word of an item's text."""

import re

import regex

# `re` would break words at the vowel signs of Indic scripts.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}\d]*(?:['’-][\p{L}\p{M}\d]+)*")
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")


def prose(text: str, characters: int) -> str:
    """The start of a text, without links and handles, and not cut within a word."""
    text = _ADDRESS.sub(".", text[: 4 * characters])
    return text if len(text) <= characters else text[:characters].rsplit(" ", 1)[0]
