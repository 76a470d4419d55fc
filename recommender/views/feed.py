"""The feed in a browser."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from recommender import feedback, feeds
from recommender.requests import BadCursor, Cursor, Options
from recommender.views import controls, visitors
from recommender.views.caching import personal
from recommender.views.navigation import feed_address, fresh_feed_address, number
from recommender.views.rendering import card_context, fragment

PAGE_SIZE = 12  # fills rows of one to four cards
# A bookmark or a restored tab older than this starts a new visit.
STALE_SECONDS = 12 * 3600
# Set by the site's script, which can give a new visit its address with no redirect.
SCRIPT_COOKIE = "script"


@require_safe
@personal
def feed(request: HttpRequest) -> HttpResponse:
    """Each page has an address of its own, so that Back and reload show the same items.

    `cursor` is the last page on the screen, and `above` how many were scrolled past before it.
    """
    user_id = visitors.reader_id(request)
    if "cursor" not in request.GET:
        return _start(request, user_id)
    is_scrolling = "HTTP_HX_REQUEST" in request.META
    try:
        page = feeds.get_page(user_id, Cursor.parse(request.GET["cursor"]))
    except BadCursor:
        restart = HttpResponseClientRedirect if is_scrolling else HttpResponseRedirect
        return restart(fresh_feed_address())
    above = min(number(request.GET.get("above")), page.cursor.number)
    if is_scrolling:
        return HttpResponse(fragment("pages", **_context(request, user_id, [page], above)))
    if page.age > STALE_SECONDS:
        return HttpResponseRedirect(fresh_feed_address(_category(page)))
    first, last_number = page.cursor.step(-above), page.cursor.number - 1
    earlier = feeds.get_pages_again(user_id, first, last_number) if above else []
    return _whole_page(request, user_id, [*earlier, page], above)


def _start(request: HttpRequest, user_id: int | None) -> HttpResponse:
    category = request.GET.get("category", "").replace("\0", "")[:200]
    options = Options(size=PAGE_SIZE, categories=(category,) if category else ())
    page = feeds.start_visit(user_id, options)
    if SCRIPT_COOKIE in request.COOKIES:
        response = _whole_page(request, user_id, [page], above=0)
    else:
        response = HttpResponseRedirect(feed_address(page.cursor))
    if user_id is None:
        visitors.remember_visit(request, response, page.cursor.visit)
    return response


def _whole_page(
    request: HttpRequest, user_id: int | None, pages: list[feeds.Feed], above: int
) -> HttpResponse:
    context = _context(request, user_id, pages, above)
    category = context["category"]
    body = fragment("feed", **context, **controls.context(context["chosen"], category))
    frame = {"body": body, "category": category, "csrf_token": context["csrf"]}
    return render(request, "feed/feed.html", frame)


def _context(
    request: HttpRequest, user_id: int | None, pages: list[feeds.Feed], above: int
) -> dict[str, Any]:
    last = pages[-1]
    before = last.cursor.step(-above - 1)
    cards = [card for page in pages for card in page.cards]
    return card_context(request, feedback.preferences_of(user_id), cards) | {
        "here": feed_address(last.cursor, above),
        "pages": pages,
        "last": last,
        "above": above,
        "previous": before if before.number >= 0 else None,
        "category": _category(last),
        "user": request.user,
    }


def _category(page: feeds.Feed) -> str:
    return next(iter(page.options.categories), "")
