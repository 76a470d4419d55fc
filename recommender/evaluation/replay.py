"""Stepping through a log, and knowing at each event only what came strictly before it."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.candidates import Items
from recommender.engine.fitting import FEWEST_VISITS, fit_reader
from recommender.engine.history import RECENT_EVENTS, History
from recommender.engine.memory import MemoryCatalog
from recommender.engine.models import ReaderModel, SiteModel
from recommender.engine.pages import PageRequest
from recommender.engine.strategies import Strategy
from recommender.evaluation.dataset import Dataset

# Told the name of a stage, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]
# A reader is refitted whenever their history has grown by this factor.
REFIT_GROWTH = 1.15


def silent(stage: str, done: int, total: int) -> None:
    """The Progress that shows nothing."""


@dataclass(frozen=True, slots=True)
class Moment:
    """A reader just before they took `item`."""

    user: int
    time: float
    item: int
    history: History  # the whole of it so far
    seed: int

    @property
    def recent(self) -> History:
        return cut(self.history, slice(-RECENT_EVENTS, None))

    def request(
        self, strategy: Strategy, site: SiteModel, reader: ReaderModel | None
    ) -> PageRequest:
        return PageRequest(strategy, self.recent, reader, site, self.time, self.seed)


class Replay:
    def __init__(self, dataset: Dataset, *, alone: bool = False) -> None:
        """With `alone`, each reader is replayed as if the site had no other."""
        self.dataset, self._alone = dataset, alone
        log = dataset.log
        self._item_rows = np.searchsorted(dataset.ids, log.items)
        self._by_user = np.argsort(log.users, kind="stable")
        self._starts = np.searchsorted(log.users[self._by_user], range(len(dataset.user_keys) + 1))

    @cached_property
    def catalog(self) -> MemoryCatalog:
        """An item exists once it is published or someone has had it, and is that old if undated."""
        data = self.dataset
        first_event = np.full(len(data.ids), np.inf)
        np.minimum.at(first_event, self._item_rows, data.log.times)
        published = np.where(np.isnan(data.published), first_event, data.published)
        uncounted = np.empty(0)
        items = Items(
            data.ids, data.vectors, data.categories, data.incongruity, data.surprise, published,
            uncounted, uncounted,
        )  # fmt: skip
        counted = data.log.select(slice(0)) if self._alone else data.log
        return MemoryCatalog(items, counted, np.minimum(published, first_event))

    def history(self, user: int, before: float = np.inf) -> History:
        data = self.dataset
        events = self._by_user[self._starts[user] : self._starts[user + 1]]
        events = events[: np.searchsorted(data.log.times[events], before)]
        log, rows = data.log.select(events), self._item_rows[events]
        return History(
            log.items, log.times, log.actions, data.categories[rows], data.incongruity[rows]
        )

    def queries(self, start: float) -> Ints:
        """The events from `start` at which a reader with a history took an item new to them."""
        log = self.dataset.log
        events = log.first_takes()
        arrivals = log.times[self._by_user[self._starts[log.users[events]]]]
        return events[(log.times[events] >= start) & (log.times[events] > arrivals)]

    def draw(self, events: Ints, count: int, seed: int) -> Ints:
        """A seeded sample, rising. Each event has its own lot, whatever other events there are."""
        lots = np.random.default_rng(seed).random(len(self.dataset.log))[events]
        return np.sort(events[np.argsort(lots)[:count]])

    def moments(self, events: Ints, stage: str, progress: Progress) -> Iterator[Moment]:
        """Each of these events in turn, with `catalog` moved to it."""
        log = self.dataset.log
        for done, event in enumerate(events.tolist(), 1):
            user, time = int(log.users[event]), float(log.times[event])
            history = self.history(user, time)
            self.catalog.move_to(time, history.items)
            seed = zlib.crc32(f"{self.dataset.user_keys[user]} {time}".encode())
            yield Moment(user, time, int(log.items[event]), history, seed)
            progress(stage, done, len(events))


class Readers:
    """Readers as a worker would have left them, fitted at set lengths of their history."""

    def __init__(
        self, site: SiteModel, fit: Callable[[History, SiteModel, float], ReaderModel] = fit_reader
    ) -> None:
        self.site, self._fit = site, fit
        self._fitted: dict[tuple[int, int], ReaderModel] = {}

    def of(self, user: int, history: History) -> ReaderModel:
        length = fitted_length(len(history.times))
        if not length:
            return ReaderModel()
        if (user, length) not in self._fitted:
            known = cut(history, slice(length))
            self._fitted[user, length] = self._fit(known, self.site, float(known.times[-1]))
        return self._fitted[user, length]


def fitted_length(events: int) -> int:
    length, following = 0, FEWEST_VISITS
    while following <= events:
        length, following = following, int(following * REFIT_GROWTH) + 2
    return length


def cut(history: History, part: slice) -> History:
    return History(*(getattr(history, field.name)[part] for field in fields(History)))
