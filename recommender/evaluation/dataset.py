"""A catalog and its log, as plain arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from catalog.embed import item_text
from catalog.formats.records import EventRecord, ItemRecord
from catalog.labels.keywords import extract_keywords
from catalog.labels.language import detect_language
from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.history import Action
from recommender.engine.incongruity import score_items
from recommender.engine.tally import Log

TEST_SHARE = 0.2


@dataclass(frozen=True)
class Dataset:
    """Item arrays have one row an item, in rising order of `ids`.

    For a site's own log, `ids` and `categories` are the site's ids, so that what is learned here
    holds there.
    """

    ids: Ints
    item_keys: Sequence[str]  # the owner's own ids
    vectors: Vectors
    categories: Ints
    incongruity: Floats
    surprise: Floats
    published: Floats  # NaN if unknown
    log: Log  # its items are among `ids`, and its users are places in `user_keys`
    user_keys: Sequence[str]

    def __post_init__(self) -> None:
        if (np.diff(self.ids) <= 0).any():
            raise ValueError("item ids must be rising")
        if (np.diff(self.log.times) < 0).any():
            raise ValueError("events must be oldest first")
        if not np.isin(self.log.items, self.ids).all():
            raise ValueError("every event must name an item of the dataset")

    @classmethod
    def from_records(
        cls,
        items: Iterable[ItemRecord],
        events: Iterable[EventRecord],
        encode: Callable[[list[str]], Vectors],
    ) -> "Dataset":
        """As on import, an item's last record wins and a repeated event counts once.

        Events that name no item of the catalog are left out.
        """
        records = list({item.id: item for item in items}.values())
        id_of = {item.id: number for number, item in enumerate(records, 1)}
        known = dict.fromkeys((e.user, e.item, e.time, e.type) for e in events if e.item in id_of)
        rows = sorted(known, key=lambda event: event[2])
        users, user_keys = _numbered(row[0] for row in rows)
        log = Log(
            users,
            np.array([id_of[row[1]] for row in rows], np.int64),
            np.array([row[2] for row in rows], np.float64),
            np.array([Action[row[3].upper()] for row in rows], np.int64),
        )
        texts = [item_text(item.title, item.description, item.tags) for item in records]
        dates = [item.published_at.timestamp() if item.published_at else np.nan for item in records]
        return cls(
            np.arange(1, len(records) + 1),
            list(id_of),
            encode(texts),
            _numbered((item.category or "").casefold() for item in records)[0],
            *score_items([item.tags or _keywords(item) for item in records], encode),
            np.array(dates, np.float64),
            log,
            user_keys,
        )

    def before(self, time: float) -> "Dataset":
        return replace(self, log=self.log.select(slice(np.searchsorted(self.log.times, time))))

    def test_start(self) -> float:
        """The time at which the last TEST_SHARE of the events begins."""
        return float(self.log.times[int(len(self.log) * (1 - TEST_SHARE))])


def _keywords(item: ItemRecord) -> list[str]:
    """What the site gives an item that has no tags."""
    text = item.title, item.description or ""
    return extract_keywords(*text, detect_language(*text))


def _numbered(keys: Iterable[str]) -> tuple[Ints, list[str]]:
    numbers: dict[str, int] = {}
    codes = [numbers.setdefault(key, len(numbers)) for key in keys]
    return np.array(codes, np.int64), list(numbers)
