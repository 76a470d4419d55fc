from dataclasses import dataclass, field

from catalog.formats.records import RowError


@dataclass
class Outcome:
    """What became of the rows of one import or API call."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    errors: list[RowError] = field(default_factory=list)
    warnings: list[RowError] = field(default_factory=list)  # about rows that were kept
    awaited: set[str] = field(default_factory=set)  # the absent items that were warned of

    @property
    def accepted(self) -> int:
        return self.added + self.updated + self.unchanged
