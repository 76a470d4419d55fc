"""How a caller says which page it wants."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

import orjson

DEFAULT_STRATEGY = "adaptive"
DEFAULT_PAGE_SIZE = 10
MAX_PAGE_SIZE = 100


class BadCursor(ValueError):
    def __init__(
        self, message: str = "This cursor is unknown, has expired or belongs to another user."
    ) -> None:
        super().__init__(f"{message} Start again without it.")


@dataclass(frozen=True, slots=True)
class Options:
    """An empty filter lets everything through. The reader's own preferences apply as well."""

    strategy: str | None = None  # None leaves it to the running experiment, or the default
    size: int = DEFAULT_PAGE_SIZE
    categories: tuple[str, ...] = ()  # names, in any letter case; an item needs one of them
    tags: tuple[str, ...] = ()  # an item needs one of them
    languages: tuple[str, ...] = ()
    max_age: float | None = None  # seconds
    exclude: tuple[str, ...] = ()  # item ids
    hide_shorts: bool = False
    novelty: float | None = None  # the share of novel items, in place of the prediction

    def to_json(self) -> str:
        return orjson.dumps(self).decode()

    @classmethod
    def from_json(cls, text: str) -> "Options":
        stored = orjson.loads(text).items()
        values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in stored}
        return cls(**values)


@dataclass(frozen=True, slots=True)
class Cursor:
    """One page of one visit. A visit's id cannot be guessed."""

    visit: str
    number: int

    @classmethod
    def new_visit(cls) -> "Cursor":
        return cls(secrets.token_hex(12), 0)

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        if not (match := re.fullmatch(r"([0-9a-f]{24})\.([0-9]{1,6})", text)):
            raise BadCursor
        return cls(match[1], int(match[2]))

    def __str__(self) -> str:
        return f"{self.visit}.{self.number}"

    @property
    def seed(self) -> int:
        return int(self.visit[:12], 16) + self.number

    def step(self, pages: int) -> "Cursor":
        return Cursor(self.visit, self.number + pages)
