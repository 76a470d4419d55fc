"""A reader's history and latest page, as the model sees them."""

from dataclasses import dataclass, replace

import numpy as np

from recommender import planning
from recommender.engine.arrays import Floats, Vectors
from recommender.engine.habits import Habits, Visits
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.pool import Pool
from recommender.engine.situation import Situation
from recommender.positions import Position
from recommender.store.catalog import describe
from recommender.store.histories import load_history
from recommender.store.served import Served
from recommender.store.state import State, load_reader_model, load_site_model

VISITS_SHOWN = 20_000
MOMENTS = 48


@dataclass(frozen=True, slots=True)
class Spacing:
    """The distance from each item of a page to the next, in two orders of the same items."""

    shown: Floats
    ranked: Floats


def visits_of(state: State) -> Visits:
    return Visits.of(load_history(state, VISITS_SHOWN))


def novelty_over_time(state: State, visits: Visits) -> tuple[Floats, Floats]:
    """The times of some evenly spread visits, and the novelty preference just after each.

    It is worked out afresh, so it covers an imported history and leaves out removed entries.
    """
    site, reader = load_site_model(state.site_version), load_reader_model(state.user_id)
    moments = np.unique(np.linspace(0, len(visits) - 1, MOMENTS).round().astype(int))
    preferences = []
    for moment in moments.tolist():
        so_far = visits.part(max(moment + 1 - RECENT_EVENTS, 0), moment + 1)
        habits = Habits.of(so_far, float(visits.times[moment]))
        boredom = site.adaptive_boredom(habits, reader)
        preferences.append(site.adaptive_preference(habits, boredom, reader))
    return visits.times[moments], np.array(preferences)


def spacing_of(state: State, page: Served) -> Spacing | None:
    """The ranked order is by the scores that the page's strategy gives its items now."""
    shown = [entry.item for entry in page.page.entries]
    items = describe(shown)
    if len(items.ids) < 3:
        return None
    options = replace(page.options, strategy=page.arm.strategy)
    position = Position(state, options, page.cursor)
    request = planning.page_request(position)
    scores = request.strategy.score(Pool(Situation(request, position.catalog()), items))
    places = [shown.index(item) for item in items.ids.tolist()]
    ranked = np.argsort(-scores, kind="stable")
    return Spacing(_steps(items.vectors[np.argsort(places)]), _steps(items.vectors[ranked]))


def _steps(vectors: Vectors) -> Floats:
    return 1 - (vectors[:-1] * vectors[1:]).sum(axis=1, dtype=np.float64)
