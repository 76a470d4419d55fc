"""Cards outside the feed: search results, and what was saved for later."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from recommender import discovery
from recommender.views import visitors
from recommender.views.caching import personal
from recommender.views.navigation import number
from recommender.views.rendering import card_grid

PER_PAGE = 24
LONGEST_QUERY = 300


@require_safe
@personal
def search(request: HttpRequest) -> HttpResponse:
    user_id = visitors.reader_id(request)
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    page = max(number(request.GET.get("page")), 1)
    skip = (page - 1) * PER_PAGE
    cards = discovery.search_items(query, user_id, PER_PAGE + 1, skip) if query else []
    context = {
        "query": query,
        "cards": card_grid(request, user_id, cards[:PER_PAGE]) if cards else "",
        "previous": page - 1,
        "next": page + 1 if len(cards) > PER_PAGE else None,
    }
    return render(request, "feed/search.html", context)


@require_safe
@personal
def saved(request: HttpRequest) -> HttpResponse:
    user_id = visitors.reader_id(request)
    cards, older = discovery.saved_items(user_id, PER_PAGE, number(request.GET.get("before")))
    context = {"cards": card_grid(request, user_id, cards) if cards else "", "older": older}
    return render(request, "feed/saved.html", context)
