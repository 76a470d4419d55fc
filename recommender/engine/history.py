"""What one reader did."""

from dataclasses import dataclass
from enum import IntEnum

from recommender.engine.arrays import Floats, Ints

# A page is built from this many of the latest events, so its cost is the same for any history.
RECENT_EVENTS = 400


class Action(IntEnum):
    WATCH = 1
    LIKE = 2
    DISLIKE = 3


@dataclass(frozen=True, slots=True)
class History:
    """One reader's events, oldest first. Every array has the shape (events,)."""

    items: Ints
    times: Floats  # Unix seconds
    actions: Ints
    categories: Ints
    incongruity: Floats  # the paper's score of each item
