"""The page on which anyone with the link takes part in a comparison."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from catalog.models import Item
from recommender.editorial import comparisons
from recommender.models.comparisons import Comparison, Participant, Question

COOKIE = "participant"
COOKIE_SECONDS = 365 * 86400


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def compare(request: HttpRequest, token: str) -> HttpResponse:
    comparison = get_object_or_404(Comparison, token=token)
    if not comparison.is_open:
        return _show(request, "closed")
    known = request.get_signed_cookie(COOKIE, default=None)
    participant = comparison.participants.filter(token=known).first()
    if participant is None:
        return _join(request, comparison) if request.method == "POST" else _show(request, "welcome")
    # A question is named by its place in this participant's order, which tells nothing.
    steps = dict(enumerate(comparisons.questions_for(participant), 1))
    if request.method == "POST":
        for step, question in steps.items():
            if request.POST.get("step") == str(step) and request.POST.get("list") in ("1", "2"):
                comparisons.answer(participant, question, request.POST["list"] == "1")
        return redirect(comparison)
    answered = set(participant.answers.values_list("question", flat=True))
    for step, question in steps.items():
        if question.pk not in answered and (columns := _columns(participant, question)):
            return _show(request, "question", step=step, steps=len(steps), **columns)
    return _show(request, "done" if answered else "closed")


def _join(request: HttpRequest, comparison: Comparison) -> HttpResponse:
    if (participant := comparisons.join(comparison)) is None:
        return _show(request, "closed")
    response = redirect(comparison)
    response.set_signed_cookie(
        COOKIE,
        participant.token,
        max_age=COOKIE_SECONDS,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def _columns(participant: Participant, question: Question) -> dict[str, Any] | None:
    """Without items that are served no longer. None if that leaves a column empty."""
    columns = [question.history, question.list_a, question.list_b]
    served = Item.objects.filter(servable=True).select_related("category")
    items = served.in_bulk([pk for column in columns for pk in column])
    history, a, b = ([items[pk] for pk in column if pk in items] for column in columns)
    length = min(len(a), len(b))  # a shorter list could be recognised
    lists = [a, b] if comparisons.a_is_first(participant, question) else [b, a]
    if not (history and length):
        return None
    return {"history": history, "lists": [each[:length] for each in lists]}


def _show(request: HttpRequest, stage: str, **context: Any) -> HttpResponse:
    return render(request, "compare/page.html", {"stage": stage, **context})
