"""What the pipeline is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from recommender.engine.arrays import Ints, Vectors
from recommender.engine.history import History
from recommender.engine.models import ReaderModel, SiteModel

if TYPE_CHECKING:
    from recommender.engine.strategies import Strategy


def no_ids() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, slots=True)
class PageRequest:
    strategy: "Strategy"
    history: History  # the latest RECENT_EVENTS events; empty for a guest
    reader: ReaderModel | None  # may be older than the history
    site: SiteModel
    now: float
    seed: int
    size: int = 10
    count: int = 1  # at most this many consecutive pages; the first does not depend on it
    served: Ints = field(default_factory=no_ids)  # earlier in this scroll: never again
    passed_over: Ints = field(default_factory=no_ids)  # on earlier visits, with repeats: demoted
    after: Vectors | None = None  # the last item of the page before
    shown_novel_share: float | None = None  # on the reader's recent pages


@dataclass(frozen=True, slots=True)
class Entry:
    item: int
    kind: Literal["similar", "novel", "pinned"]
    reason: str  # a key of REASONS
    about: int | None  # the reader's own item that the reason names


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    novelty_preference: float
    blend: float  # λ
    last: bool  # nothing more can be served after it
