"""The numbers behind the insights page's charts."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers as s

from catalog.models import Category
from recommender.api import fields, shapes
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.engine.habits import Visits
from recommender.insights import novelty_over_time, spacing_of, visits_of
from recommender.store import served
from recommender.store.state import State, load_state

COST = 10


class DailyVisits(s.Serializer):
    day = s.DateField(help_text="In UTC.")
    category = shapes.text()
    visits = s.IntegerField()


class NoveltyThen(s.Serializer):
    timestamp = s.DateTimeField()
    novelty_preference = s.FloatField()


class Spacing(s.Serializer):
    shown = s.ListField(child=s.FloatField(), help_text="From each item to the next, as served.")
    ranked = s.ListField(child=s.FloatField(), help_text="The same items in plain ranked order.")


class Insights(s.Serializer):
    visits = DailyVisits(many=True)
    novelty = NoveltyThen(many=True)
    distances = Spacing(allow_null=True, help_text="On the latest page, if it had three items.")


class InsightsView(Endpoint):
    tag = "users"

    @Operation("getInsights", "Chart a user's history", fields.WHO, Insights, cost=COST)
    def get(self, call: Call) -> dict[str, Any]:
        state = load_state(call.find_user())
        visits = visits_of(state)
        page = served.load_latest(state.user_id) if state.user_id else None
        spacing = spacing_of(state, page) if page else None
        return {
            "visits": _by_day(visits),
            "novelty": _novelty(state, visits) if len(visits) else [],
            "distances": spacing
            and {"shown": spacing.shown.tolist(), "ranked": spacing.ranked.tolist()},
        }


def _by_day(visits: Visits) -> list[dict[str, Any]]:
    ids = visits.categories[visits.codes].tolist()
    names = dict(Category.objects.filter(pk__in=set(ids)).values_list("pk", "name"))
    days = (datetime.fromtimestamp(time, UTC).date() for time in visits.times.tolist())
    return [
        {"day": day, "category": names.get(pk, ""), "visits": count}
        for (day, pk), count in Counter(zip(days, ids, strict=True)).items()
    ]


def _novelty(state: State, visits: Visits) -> list[dict[str, Any]]:
    times, preferences = novelty_over_time(state, visits)
    return [
        {"timestamp": datetime.fromtimestamp(time, UTC), "novelty_preference": preference}
        for time, preference in zip(times.tolist(), preferences.tolist(), strict=True)
    ]
