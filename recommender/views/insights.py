"""The insights page."""

import time
from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.models import Category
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
FEWEST_VISITS = 3  # with fewer, the model has only its guess about anyone
LONG_REST = 14 * 86400
FEELINGS = {
    "keen": "Keen",
    "rested": "Ready again",
    "undecided": "In between",
    "tired": "Tired of it",
    "untold": "Too soon to tell",
}


@require_safe
@personal
def insights(request: HttpRequest) -> HttpResponse:
    state = load_state(visitors.reader_id(request))
    visits = visits_of(state)
    context = _latest_page(request, state) | (_history(state, visits) if len(visits) else {})
    return render(request, "reader/insights.html", context)


def _history(state: State, visits: Visits) -> dict[str, Any]:
    now = readers.reader_state(state)
    times, preferences = novelty_over_time(state, visits)
    names = dict(Category.objects.filter(pk__in=visits.categories).values_list("pk", "name"))
    first, last, dial = visits.times[0], visits.times[-1], state.choices.novelty
    return {
        "visits": len(visits),
        "topic_count": len(visits.categories),
        "mode": MODES.get(now.mode or ""),
        "novelty": 100 * now.novelty_preference,
        "dial": None if dial is None else DIAL.get(dial, f"{dial:.0%} new"),
        "timeline": charts.timeline(visits, names),
        "timeline_labels": charts.time_labels(first, (first + last) / 2, last),
        "standings": _standings(now, visits, names),
        "line": charts.line(preferences) if len(preferences) > 1 else "",
        "line_labels": charts.time_labels(times[0], times[len(times) // 2], times[-1]),
        "line_ends": (100 * preferences[0], 100 * preferences[-1]),
    }


def _standings(
    now: readers.ReaderState, visits: Visits, names: dict[int, str]
) -> list[dict[str, Any]]:
    """The most visited topics, the keenest first. An interest that was only picked is not one."""
    visited = [names.get(pk) for pk in visits.categories[visits.codes].tolist()]
    counts = Counter(visited)
    latest = dict(zip(visited, visits.times.tolist(), strict=True))
    standings = [standing for standing in now.categories if standing.category in latest]
    rows = []
    for standing in sorted(standings[:STANDINGS], key=lambda standing: standing.boredom):
        away = time.time() - latest[standing.category]
        feeling = _feeling(standing.boredom, counts[standing.category], away)
        name, keenness = standing.category or "No category", round(100 * (1 - standing.boredom))
        rows.append(
            {"name": name, "keenness": keenness, "feeling": feeling, "words": FEELINGS[feeling]}
        )
    return rows


def _feeling(boredom: float, visits: int, away: float) -> str:
    if visits < FEWEST_VISITS:
        return "untold"
    if boredom >= KEEN_BELOW:
        return "tired" if boredom > TIRED_ABOVE else "undecided"
    return "rested" if away > LONG_REST else "keen"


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
