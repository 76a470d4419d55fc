"""The moments of a log at which a novelty preference is predicted, and what then happened."""

from collections.abc import Iterator

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.habits import SESSION_GAP, Visits
from recommender.engine.history import Action, History
from recommender.evaluation.replay import Replay, cut


def watches(replay: Replay, start: float) -> tuple[Ints, Ints]:
    """Returning readers' watches from `start`: those that open a session, and first ones within."""
    log = replay.dataset.log
    events = np.flatnonzero(log.actions == Action.WATCH)
    events = events[np.argsort(log.users[events], kind="stable")]
    gaps, later = np.diff(log.times[events]), events[1:]
    wanted = (np.diff(log.users[events]) == 0) & (log.times[later] >= start) & (gaps > 0)
    opening = gaps > SESSION_GAP
    return np.sort(later[wanted & opening]), np.intersect1d(
        later[wanted & ~opening], log.first_takes()
    )


def situations(replay: Replay, events: Ints) -> Iterator[tuple[int, History, Visits, Ints]]:
    """For each event: its user, their history before it, all their visits, and its place there."""
    log = replay.dataset.log
    for user in np.unique(log.users[events]).tolist():
        history = replay.history(user)
        visits = Visits.of(history)
        for time in log.times[events[log.users[events] == user]].tolist():
            place = np.searchsorted(visits.times, [time])
            if place[0]:
                yield user, cut(history, slice(np.searchsorted(history.times, time))), visits, place
