"""The insights page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from recommender import readers
from recommender.engine.habits import Visits
from recommender.insights import novelty_over_time, spacing_of, visits_of
from recommender.store import served
from recommender.store.state import State, load_state
from recommender.views import charts, visitors
from recommender.views.caching import personal
from recommender.views.wording import DIAL, MODES

STANDINGS = 10
KEEN_BELOW, TIRED_ABOVE = 0.4, 0.6  # chances of being bored


@require_safe
@personal
def insights(request: HttpRequest) -> HttpResponse:
    state = load_state(visitors.reader_id(request))
    visits = visits_of(state.user_id)
    context = _latest_page(request, state) | (_history(state, visits) if len(visits) else {})
    return render(request, "reader/insights.html", context)


def _history(state: State, visits: Visits) -> dict[str, Any]:
    now = readers.reader_state(state.user_id)
    times, preferences = novelty_over_time(state, visits)
    first, last, dial = visits.times[0], visits.times[-1], state.choices.novelty
    return {
        "visits": len(visits),
        "topic_count": len(visits.categories),
        "mode": MODES.get(now.mode or ""),
        "novelty": 100 * now.novelty_preference,
        "dial": None if dial is None else DIAL.get(dial, f"{dial:.0%} new"),
        "timeline": charts.timeline(visits),
        "timeline_labels": charts.time_labels(first, (first + last) / 2, last),
        "standings": [_in_words(standing) for standing in now.categories[:STANDINGS]],
        "line": charts.line(preferences) if len(preferences) > 1 else "",
        "line_labels": charts.time_labels(times[0], times[len(times) // 2], times[-1]),
        "line_ends": (100 * preferences[0], 100 * preferences[-1]),
    }


def _in_words(standing: readers.Standing) -> dict[str, Any]:
    bored = standing.boredom
    feeling = "keen" if bored < KEEN_BELOW else "tired" if bored > TIRED_ABOVE else "undecided"
    name = standing.category or "No category"
    return {"name": name, "feeling": feeling, "keenness": round(100 * (1 - bored))}


def _latest_page(request: HttpRequest, state: State) -> dict[str, Any]:
    if state.user_id:
        page = served.load_latest(state.user_id)
    else:
        newest = visitors.own_visits(request)[:1]
        page = next((p for visit in newest for p in served.load_pages(None, visit, 0, 0)), None)
    if not (spacing := spacing_of(state, page) if page else None):
        return {}
    names, distances = ("As you saw it", "In plain ranked order"), (spacing.shown, spacing.ranked)
    return {
        "orders": [
            {"name": name, "bars": bars, "mean": steps.mean(), "closest": steps.min()}
            for name, bars, steps in zip(names, charts.bars(spacing), distances, strict=True)
        ]
    }
