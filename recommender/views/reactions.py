"""The buttons on a card."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from accounts.models import Preferences
from catalog.models import Event, Item
from recommender import feedback
from recommender.views import visitors
from recommender.views.items import card_of
from recommender.views.navigation import go_back, link
from recommender.views.rendering import card_context, fragment


def _like(user_id: int, item: Item, on: bool) -> None:
    feedback.set_verdict(user_id, item, Event.Type.LIKE if on else None)


def _dislike(user_id: int, item: Item, on: bool) -> None:
    feedback.set_verdict(user_id, item, Event.Type.DISLIKE if on else None)


def _mute_category(user_id: int, item: Item, on: bool) -> None:
    feedback.set_muted(user_id, "categories", item.category.pk, on)


def _mute_source(user_id: int, item: Item, on: bool) -> None:
    if item.source:
        feedback.set_muted(user_id, "sources", item.source.pk, on)


# Each is taken back by its name after "un".
REACTIONS: dict[str, Callable[[int, Item, bool], None]] = {
    "like": _like,
    "dislike": _dislike,
    "save": feedback.set_saved,
    "mute_category": _mute_category,
    "mute_source": _mute_source,
}


@require_POST
def react(request: HttpRequest, item_id: int) -> HttpResponse:
    item = get_object_or_404(Item, pk=item_id, servable=True)
    asked = request.POST.get("do", "")
    name = asked.removeprefix("un")
    if name not in REACTIONS:
        return HttpResponseBadRequest(f"do must be one of {', '.join(REACTIONS)}.")
    user_id = visitors.ensure_reader(request)
    REACTIONS[name](user_id, item, asked == name)
    if "HX-Request" not in request.headers:
        return go_back(request, link("feed"), f"item-{item.pk}")
    card = card_of(item)
    # A card that was in view in spite of a mute, as under Saved, stays so when it is liked.
    is_muting = name.startswith("mute")
    chosen = feedback.preferences_of(user_id) if is_muting else Preferences(user_id=user_id)
    buttons = card_context(request, chosen, [card])
    buttons["here"] = request.POST.get("next", "")
    return HttpResponse(fragment("actions", card=card, acted=True, **buttons))
