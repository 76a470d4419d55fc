"""What a site's readers did as a whole: popularity, trends and co-visits.

An item counts once for each reader, so no one reader can push it up.
"""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints
from recommender.engine.candidates import CoVisits, Items
from recommender.engine.compiled import kernel
from recommender.engine.covisits import CO_VISIT_KINDS, Trails
from recommender.engine.habits import SESSION_GAP
from recommender.engine.history import Action

__all__ = ["CO_VISIT_KINDS", "HALF_LIVES", "NO_TREND", "Log", "RunningTally", "Tally", "tally"]

HOUR = 3600.0
DAY = 24 * HOUR
# Candidates are fetched by the first, which suits both news and films. The last counts only
# readers who began a session with the item, which marks the way into a series.
HALF_LIVES = (12 * HOUR, HOUR, 3 * DAY, 20 * DAY, 365 * DAY)
OPENINGS = len(HALF_LIVES) - 1
LONG_TREND = OPENINGS - 1
NO_TREND = -1e9
# A site is silent when fewer than this many items were taken in this long.
ACTIVE_ITEMS, SILENCE = 20, 30 * DAY


@dataclass(frozen=True, slots=True)
class Log:
    """A site's events, oldest first. Every array has the shape (events,)."""

    users: Ints
    items: Ints
    times: Floats
    actions: Ints

    def __len__(self) -> int:
        return len(self.times)

    def select(self, rows: slice | np.ndarray) -> "Log":
        return Log(self.users[rows], self.items[rows], self.times[rows], self.actions[rows])

    def first_takes(self) -> Ints:
        """The rows, rising, at which a reader first watched or liked an item."""
        rows = np.flatnonzero(self.actions != Action.DISLIKE)
        pairs = self.users[rows] * (self.items.max(initial=0) + 1) + self.items[rows]
        return rows[np.sort(np.unique(pairs, return_index=True)[1])]


@dataclass(frozen=True, slots=True)
class Tally:
    items: Ints  # rising
    popularity: Floats
    # (items, half-lives): log2 of the sum of 2^(time / half-life). It changes only when the item
    # is taken, and `levels` turns it into a decayed count.
    trend: Floats
    co_visits: CoVisits


class RunningTally:
    """The tally of a log up to a moment, which can be moved. Arrays follow the order of `ids`."""

    def __init__(self, log: Log, ids: Ints) -> None:
        takes = log.select(log.first_takes())
        self.ids = ids
        self.popularity = np.zeros(len(ids))
        self.trend = np.full((len(ids), len(HALF_LIVES)), NO_TREND)
        self._times = takes.times
        self._rows = np.searchsorted(ids, takes.items)
        self._trails = Trails(takes.users, self._rows, len(ids))
        previous = self._trails.previous
        self._opens = (previous < 0) | (takes.times - takes.times[previous] > SESSION_GAP)
        self._counted = 0

    def move_to(self, now: float) -> None:
        """Count exactly the events before `now`. Moving forward costs only the new ones."""
        known = int(np.searchsorted(self._times, now))
        if known < self._counted:
            self.popularity[:], self.trend[:], self._counted = 0, NO_TREND, 0
        new = slice(self._counted, known)
        _count(self._rows[new], self._times[new], self._opens[new], self.popularity, self.trend)
        self._counted = known

    def co_visits(self, anchors: Ints) -> CoVisits:
        rows = np.searchsorted(self.ids, np.unique(anchors))
        anchor_rows, other_rows, weights = self._trails.neighbours(rows, self._counted)
        return CoVisits(self.ids[anchor_rows], self.ids[other_rows], weights)


def tally(log: Log) -> Tally:
    running = RunningTally(log, np.unique(log.items[log.actions != Action.DISLIKE]))
    running.move_to(np.inf)
    return Tally(running.ids, running.popularity, running.trend, running.co_visits(running.ids))


def levels(trend: Floats, now: float) -> Floats:
    """Readers of each item, each counting half as much for every half-life since."""
    # The cap keeps an event dated in the future from overflowing.
    return np.exp2(np.clip(trend - now / np.array(HALF_LIVES), -60, 30))


def site_clock(trend: Floats, now: float) -> float:
    """`now`, or if the site has since gone silent, the time when it was last in use.

    A site that starts from an old log would otherwise have no trends at all.
    """
    if len(trend) < ACTIVE_ITEMS:
        return now
    lately = np.partition(trend[:, 0], -ACTIVE_ITEMS)[-ACTIVE_ITEMS] * HALF_LIVES[0]
    return float(lately) if 0 < lately < now - SILENCE else now


def first_known(items: Items) -> Floats:
    """When each item was published, but no later than the typical time of its readers."""
    read = (items.trend[:, LONG_TREND] - np.log2(np.maximum(items.popularity, 1))) * HALF_LIVES[
        LONG_TREND
    ]
    return np.where(items.popularity > 0, np.minimum(items.published, read + 1), items.published)


@kernel
def _count(rows: Ints, times: Floats, opens: Bools, popularity: Floats, trend: Floats) -> None:
    for event, row in enumerate(rows):
        popularity[row] += 1
        for column, half_life in enumerate(HALF_LIVES):
            if column != OPENINGS or opens[event]:
                trend[row, column] = np.logaddexp2(trend[row, column], times[event] / half_life)
