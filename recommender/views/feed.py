"""The feed in a browser."""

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
    category = next(iter(page.options.categories), "")
    if page.age > STALE_SECONDS and not is_scrolling:
        return HttpResponseRedirect(fresh_feed_address(category))

    above = min(number(request.GET.get("above")), page.cursor.number)
    first, pages = page.cursor.step(-above), [page]
    if above and not is_scrolling:
        pages[:0] = feeds.get_pages_again(user_id, first, page.cursor.number - 1)
    chosen = feedback.preferences_of(user_id)
    context = card_context(request, chosen, [card for each in pages for card in each.cards])
    context |= {"pages": pages, "last": page, "above": above, "category": category}
    context |= {"previous": first.step(-1) if first.number else None, "user": request.user}
    if is_scrolling:
        return HttpResponse(fragment("pages", **context))
    body = fragment("feed", **context, **controls.context(chosen, category))
    return render(request, "feed/feed.html", {"body": body, "category": category})


def _start(request: HttpRequest, user_id: int | None) -> HttpResponse:
    category = request.GET.get("category", "").replace("\0", "")[:200]
    options = Options(size=PAGE_SIZE, categories=(category,) if category else ())
    cursor = feeds.start_visit(user_id, options).cursor
    response = HttpResponseRedirect(feed_address(cursor))
    if user_id is None:
        visitors.remember_visit(request, response, cursor.visit)
    return response
