"""A reader's history, and their say over it."""

from contextlib import suppress
from datetime import UTC, datetime

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from catalog.models import Event
from recommender import feedback
from recommender.views import visitors
from recommender.views.caching import personal
from recommender.views.navigation import go_back, link, number
from recommender.views.players import picture

PER_PAGE = 50
KINDS = {Event.Type.WATCH: "Opened", Event.Type.LIKE: "Liked", Event.Type.DISLIKE: "Not interested"}


@require_safe
@personal
def history(request: HttpRequest) -> HttpResponse:
    user_id = visitors.reader_id(request)
    events = Event.objects.filter(user=user_id or 0)
    if (kind := number(request.GET.get("kind"))) in KINDS:
        events = events.filter(type=kind)
    if words := request.GET.get("title", "").replace("\0", "").strip():
        events = events.filter(item__title__icontains=words)
    events = _older_than(events, request.GET.get("before", ""))
    # The page is chosen before its items are joined, or a long history would join them all.
    page = events.order_by("-timestamp", "-pk").values("pk")[: PER_PAGE + 1]
    events = Event.objects.filter(pk__in=page).order_by("-timestamp", "-pk")
    found = list(events.select_related("item__category").defer("item__description", "item__tags"))
    shown = found[:PER_PAGE]
    context = {
        "entries": [(e, KINDS[Event.Type(e.type)], picture(e.item.thumbnail)) for e in shown],
        "older": f"{shown[-1].timestamp.isoformat()}_{shown[-1].pk}" if found[PER_PAGE:] else "",
        "kinds": {int(value): name for value, name in KINDS.items()},
        "kind": kind,
        "words": words,
        "paused": feedback.preferences_of(user_id).recording_paused,
    }
    return render(request, "reader/history.html", context)


@require_POST
def remove(request: HttpRequest, event_id: int) -> HttpResponse:
    if user_id := visitors.reader_id(request):
        feedback.forget(user_id, Event.objects.filter(pk=event_id))
    if "HX-Request" in request.headers:
        return render(request, "reader/history_removed.html")
    messages.success(request, "Removed from your history and from your feed's model.")
    return go_back(request, link("history"))


@require_POST
def clear(request: HttpRequest) -> HttpResponse:
    if user_id := visitors.reader_id(request):
        feedback.forget_all(user_id)
    messages.success(request, "Your history is cleared.")
    return redirect("history")


@require_POST
def pause(request: HttpRequest) -> HttpResponse:
    with feedback.changing_preferences(visitors.ensure_reader(request)) as chosen:
        chosen.recording_paused = request.POST.get("paused") == "yes"
    return redirect("history")


def _older_than(events: QuerySet[Event], place: str) -> QuerySet[Event]:
    """`place` is the time and id of the last entry seen, which may be gone by now."""
    time, _, pk = place.partition("_")
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(time).astimezone(UTC)
        events = events.filter(Q(timestamp__lt=moment) | Q(timestamp=moment, pk__lt=number(pk)))
    return events
