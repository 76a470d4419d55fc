"""Splits a column of tags."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from catalog.formats.values import label, text

MAX_TAG = 500
MAX_TAGS = 500
MAX_MEAN_WORDS = 3  # typed tags average under two words, and one-line summaries about five

_COMMA = re.compile(r";|(?<!\d),|,(?!\d{3}\b)")  # not the one in "10,000 Maniacs"


class TagReader:
    """`|` always separates tags. Commas and semicolons do if the column is made of short terms
    and has no `|`, so that "Tower in Paris, France" stays whole among its like.
    """

    def __init__(self, cells: Callable[[], Iterable[str]]) -> None:
        self.cells = cells

    def read(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, list | tuple):
            cell = text(value, "tags", MAX_TAG * MAX_TAGS)
            value = _COMMA.split(cell) if _COMMA.search(cell) and self._commas_separate else [cell]
        parts = (part for tag in value for part in text(tag, "tags", MAX_TAG * MAX_TAGS).split("|"))
        tags = tuple(dict.fromkeys(filter(None, (label(part, "a tag", MAX_TAG) for part in parts))))
        if len(tags) > MAX_TAGS:
            raise ValueError(f"there are more than {MAX_TAGS} tags")
        return tags

    @cached_property
    def _commas_separate(self) -> bool:
        words = terms = 0
        for cell in filter(None, self.cells()):
            if "|" in cell:
                return False
            parts = _COMMA.split(cell)
            terms += len(parts)
            words += sum(len(part.split()) for part in parts)
        return words <= MAX_MEAN_WORDS * terms


def join_tags(tags: Sequence[str]) -> str:
    """A cell that reads back as these tags: a closing `|` keeps a lone tag's commas."""
    cell = "|".join(tags)
    return f"{cell}|" if len(tags) == 1 and _COMMA.search(cell) else cell
