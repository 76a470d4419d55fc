"""What the model makes of one reader just now."""

import time
from dataclasses import dataclass, replace

from catalog.models import Category
from recommender import planning
from recommender.engine.habits import Habits, Visits
from recommender.engine.modes import LATEST_VISITS, Mode, mode_of
from recommender.engine.pipeline import build_pages
from recommender.engine.situation import Situation
from recommender.positions import Position
from recommender.requests import DEFAULT_STRATEGY, Options
from recommender.store.histories import load_history
from recommender.store.state import State


@dataclass(frozen=True, slots=True)
class Standing:
    """How a reader stands to one category."""

    category: str
    visits: int  # in the recent window
    familiar: bool
    boredom: float  # the chance that they are tired of it
    dpref: float  # the rate at which they would come back now, per hour


@dataclass(frozen=True, slots=True)
class ReaderState:
    mode: Mode | None  # None until they have opened something
    novelty_preference: float
    blend: float  # λ
    categories: list[Standing]  # the most visited first


def reader_mode(state: State) -> Mode | None:
    """Cheap enough to show on every page."""
    visits = Visits.of(load_history(state, 3 * LATEST_VISITS))
    return mode_of(Habits.of(visits, time.time())) if len(visits) else None


def reader_state(state: State) -> ReaderState:
    position = Position(state, Options(DEFAULT_STRATEGY))
    request, catalog = planning.page_request(position), position.catalog()
    [page] = build_pages(replace(request, count=1), catalog)
    preference, blend = float(page.novelty_preference), float(page.blend)
    situation = Situation(request, catalog)
    habits = situation.habits
    if habits is None:
        return ReaderState(None, preference, blend, [])
    ids = habits.visits.categories.tolist()
    names = dict(Category.objects.filter(pk__in=ids).values_list("pk", "name"))
    standings = [
        Standing(
            names[pk],
            int(habits.counts[code]),
            bool(habits.familiar[code]),
            float(situation.boredom.bored[code]),
            3600 * float(situation.boredom.dpref[code]),
        )
        for code, pk in enumerate(ids)
        if pk in names
    ]
    standings.sort(key=lambda standing: -standing.visits)
    return ReaderState(reader_mode(state), preference, blend, standings)
