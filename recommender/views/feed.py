"""The feed in a browser."""

from contextlib import suppress
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRedirect, replace_url

from catalog.models import Item
from recommender import feedback, feeds
from recommender.requests import BadCursor, Cursor, Options

# A bookmark or a restored tab older than this starts a new visit.
STALE_SECONDS = 12 * 3600


@require_safe
@cache_control(private=True, no_cache=True)
@vary_on_headers("HX-Request")
def feed(request: HttpRequest) -> HttpResponse:
    """Each page has an address of its own, so that Back and reload show the same items.

    `cursor` is the last page on the screen, and `above` how many were scrolled past before it.
    """
    user_id = request.user.pk
    if "cursor" not in request.GET:
        return redirect(_address(feeds.start_visit(user_id, Options()).cursor))
    is_scrolling = "HX-Request" in request.headers
    try:
        page = feeds.get_page(user_id, Cursor.parse(request.GET["cursor"]))
    except BadCursor:
        return HttpResponseClientRedirect(reverse("feed")) if is_scrolling else redirect("feed")
    given = request.GET.get("above", "")
    above = min(int(given), page.cursor.number) if given.isdecimal() and len(given) < 7 else 0
    context = {"pages": [page], "last": page, "above_next": above + 1}
    if is_scrolling:
        return replace_url(
            render(request, "feed/pages.html", context), _address(page.cursor, above)
        )
    if page.age > STALE_SECONDS:
        return redirect("feed")
    first = page.cursor.step(-above)
    earlier = feeds.get_pages_again(user_id, first, page.cursor.number - 1) if above else []
    context |= {"pages": [*earlier, page], "previous": first.step(-1) if first.number else None}
    return render(request, "feed/feed.html", context)


@require_safe
@never_cache
def open_item(request: HttpRequest, cursor: str, item_id: int) -> HttpResponse:
    item = get_object_or_404(Item, pk=item_id, servable=True)
    if request.user.pk and _is_a_click(request):
        with suppress(BadCursor):
            if feedback.was_shown(request.user.pk, page := Cursor.parse(cursor), item):
                feedback.record_opening(request.user.pk, item, page)
    if item.url:
        return HttpResponseRedirect(item.url)
    return render(request, "feed/item.html", {"item": item})


def _is_a_click(request: HttpRequest) -> bool:
    purpose = request.headers.get("Sec-Purpose") or request.headers.get("Purpose") or ""
    return request.method == "GET" and "prefetch" not in purpose


def _address(cursor: Cursor, above: int = 0) -> str:
    query = {"cursor": cursor, "above": above} if above else {"cursor": cursor}
    return f"{reverse('feed')}?{urlencode(query)}"
