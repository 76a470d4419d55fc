"""The moments of a log at which a novelty preference is predicted, and what then happened."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from recommender.engine.arrays import Floats, Ints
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
        in_hindsight = Visits.of(history)
        likes, watched_at = _likes_watched_later(history)
        for time in log.times[events[log.users[events] == user]].tolist():
            visits = in_hindsight
            # A like counts as a visit until its item is watched, which was not yet known.
            if len(standing := likes[(history.times[likes] < time) & (time <= watched_at)]):
                actions = history.actions.copy()
                actions[standing] = Action.WATCH
                visits = Visits.of(replace(history, actions=actions))
            place = np.searchsorted(visits.times, [time])
            if place[0]:
                yield user, cut(history, slice(np.searchsorted(history.times, time))), visits, place


def _likes_watched_later(history: History) -> tuple[Ints, Floats]:
    """The places of likes that came before their item's first watch, and that watch's time."""
    watches = np.flatnonzero(history.actions == Action.WATCH)
    items, firsts = np.unique(history.items[watches], return_index=True)
    likes = np.flatnonzero((history.actions == Action.LIKE) & np.isin(history.items, items))
    watched_at = history.times[watches[firsts[np.searchsorted(items, history.items[likes])]]]
    earlier = history.times[likes] < watched_at
    return likes[earlier], watched_at[earlier]
