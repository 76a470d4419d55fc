"""What a reader has chosen. Categories go by name here, and by id in the database."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers as s

from accounts.models import Preferences
from catalog.models import Category, Source
from recommender import feedback
from recommender.api import fields
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.lookups import category_ids, source_ids

MAX_MUTES = 5000


def source_id(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=2**53, **options)


CHOICES: fields.Fields = {
    "novelty": fields.Share(
        required=False,
        allow_null=True,
        help_text="The dial: 0 stays on topic, 1 is all surprise, and null is automatic.",
    ),
    "interests": fields.Several(fields.Name(), help_text="Categories to start a new user on."),
    "languages": fields.Several(fields.Language(), help_text="Empty lets all through."),
    "hide_shorts": fields.flag("Leave out YouTube Shorts."),
    "muted_categories": fields.Several(fields.Name(), MAX_MUTES),
    "muted_sources": fields.Several(source_id(), MAX_MUTES),
    "recording_paused": fields.flag("While it is set, watches are not stored."),
    "infinite_scroll": fields.flag("For the site's own pages."),
}
STORED_AS: dict[str, Callable[[Any], list[Any]]] = {
    "interests": category_ids,
    "muted_categories": category_ids,
    "muted_sources": source_ids,
    "languages": lambda codes: sorted(set(codes)),
}
MUTE: fields.Fields = {
    "user": fields.USER,
    "category": fields.Name(required=False),
    "source": source_id(required=False),
}
Chosen = type("Preferences", (s.Serializer,), dict(CHOICES))


class PreferencesView(Endpoint):
    tag = "feedback"

    @Operation("getPreferences", "Read a user's preferences", fields.WHO, Chosen)
    def get(self, call: Call) -> dict[str, Any]:
        return _preferences_json(feedback.preferences_of(call.find_user()))

    @Operation("setPreferences", "Change preferences", fields.WHO | CHOICES, Chosen)
    def patch(self, call: Call) -> dict[str, Any]:
        """Only those that are sent. They hold from the next page."""
        changes = {
            name: STORED_AS[name](value) if name in STORED_AS else value
            for name, value in call.given.items()
            if name in CHOICES
        }
        with feedback.changing_preferences(call.ensure_user()) as preferences:
            for name, value in changes.items():
                setattr(preferences, name, value)
        return _preferences_json(preferences)


class MutesView(Endpoint):
    tag = "feedback"

    @Operation("mute", "Mute a category or a source", MUTE, exactly_one=("category", "source"))
    def put(self, call: Call) -> None:
        """Other mutes stay. The user's preferences list them."""
        _set_muted(call, True)

    @Operation("unmute", "Take back a mute", MUTE, exactly_one=("category", "source"))
    def delete(self, call: Call) -> None:
        _set_muted(call, False)


def _set_muted(call: Call, muted: bool) -> None:
    is_category = "category" in call.given
    [pk] = (
        category_ids([call.given["category"]])
        if is_category
        else source_ids([call.given["source"]])
    )
    if user_id := call.ensure_user() if muted else call.find_user():
        feedback.set_muted(user_id, "categories" if is_category else "sources", pk, muted)


def _preferences_json(preferences: Preferences) -> dict[str, Any]:
    """Without the categories and sources that are gone."""
    sources = Source.objects.filter(pk__in=preferences.muted_sources).order_by("pk")
    return {name: getattr(preferences, name) for name in CHOICES} | {
        "interests": _names(preferences.interests),
        "muted_categories": _names(preferences.muted_categories),
        "muted_sources": list(sources.values_list("pk", flat=True)),
    }


def _names(ids: list[int]) -> list[str]:
    return list(Category.objects.filter(pk__in=ids).exclude(name="").values_list("name", flat=True))
