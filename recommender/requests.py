"""How a caller says which page it wants."""

import re
import secrets
from dataclasses import dataclass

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
    strategy: str = DEFAULT_STRATEGY
    category: str = ""  # a name; empty for all
    size: int = DEFAULT_PAGE_SIZE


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

    def step(self, pages: int) -> "Cursor":
        return Cursor(self.visit, self.number + pages)
