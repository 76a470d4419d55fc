"""How the engine asks a catalog for items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from recommender.engine.arrays import Floats, Ints, Vectors

# An item's place in the fixed shuffle is (id * SHUFFLE_FACTOR) % SHUFFLE_RANGE.
SHUFFLE_FACTOR = 2654435761
SHUFFLE_RANGE = 2**32


@dataclass(frozen=True, slots=True)
class Items:
    """Embedded items in rising order of id. Every array has one row an item."""

    ids: Ints
    vectors: Vectors
    categories: Ints
    incongruity: Floats  # the paper's score
    surprise: Floats  # incongruity with junk tags dropped, shrunk and without ties
    published: Floats  # Unix seconds; when it was added, if it has no date
    popularity: Floats  # how many readers watched it
    trend: Floats  # (items, half-lives); see `tally`


@dataclass(frozen=True, slots=True)
class CoVisits:
    """Items that readers took close to an anchor item. Every array has one row a pair."""

    anchors: Ints
    others: Ints
    weights: Floats  # (pairs, kinds); see `tally`


@dataclass(frozen=True, slots=True)
class Nearest:
    """The items closest in meaning to a vector."""

    vector: Vectors  # (dimensions,)
    limit: int
    within: Sequence[int] | None = None  # category ids; None is all of them


@dataclass(frozen=True, slots=True)
class Top:
    """The highest items by one column, with ties going to the higher id."""

    by: Literal["published", "popularity", "trend", "incongruity"]
    limit: int
    within: Sequence[int] | None = None
    per_category: bool = False  # `limit` from each category of `within`


@dataclass(frozen=True, slots=True)
class Sample:
    """The next items of the fixed shuffle, going round at its end."""

    start: int  # below SHUFFLE_RANGE
    limit: int
    within: Sequence[int]
    per_category: bool = True  # `limit` from each category of `within`


@dataclass(frozen=True, slots=True)
class Named:
    """Those of these items that can be served."""

    ids: Ints


Lookup = Nearest | Top | Sample | Named


class Catalog(Protocol):
    """The catalog as one reader sees it, under the filters of one request."""

    def category_sizes(self) -> Mapping[int, int]:
        """How many visible items, seen or not, each category holds. Empty ones are left out."""

    def describe(self, ids: Ints) -> Items:
        """These items, whether or not they can be served. Those without a vector are left out."""

    def co_visits(self, anchors: Ints) -> CoVisits:
        """The stored neighbours of these items."""

    def search(self, lookups: Sequence[Lookup], exclude: Ints) -> Items:
        """All that the lookups find, each item once.

        Limits count only items that are visible, not in `exclude`, and new to the reader.
        """
