"""One item: opening it, and its page."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from catalog.models import Item
from recommender import discovery, feedback
from recommender.requests import BadCursor, Cursor
from recommender.store.cards import Card
from recommender.views import visitors
from recommender.views.caching import personal
from recommender.views.players import picture, player_of
from recommender.views.rendering import card_context, card_grid, fragment
from recommender.views.wording import age, host, origin, web_link

SIMILAR = 12


@require_safe
@personal
def open_item(request: HttpRequest, item_id: int, cursor: str | None = None) -> HttpResponse:
    """Count the click, then go on to the player or to the item's own address."""
    item = get_object_or_404(Item, pk=item_id, servable=True)
    if visitors.is_a_click(request):
        _record_opening(request, item, cursor)
    if web_link(item.url) and ("leave" in request.GET or not player_of(item)):
        return HttpResponseRedirect(item.url)
    return HttpResponseRedirect(f"{reverse('item', args=[item.pk])}?play")


@require_safe
@personal
def item_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item = get_object_or_404(Item, pk=item_id, servable=True)
    user_id, card = visitors.reader_id(request), card_of(item)
    buttons = card_context(request, feedback.preferences_of(user_id), [card])
    was_opened = item.pk in buttons["marks"].opened
    similar = discovery.similar_items(item, user_id, SIMILAR)
    context = {
        "card": card,
        "player": player_of(item),
        "picture": picture(item.thumbnail),
        "host": host(item.url),
        "origin": origin(card),
        "age": age(item.published_at) if item.published_at else "",
        "was_opened": was_opened,
        "autoplay": was_opened and "play" in request.GET,
        "actions": fragment("actions", card=card, acted=False, **buttons),
        "similar": card_grid(request, user_id, similar, "h3") if similar else "",
    }
    return render(request, "feed/item.html", context)


@require_POST
def played(request: HttpRequest, item_id: int) -> HttpResponse:
    """The player was started on a page that the reader came to without opening the item."""
    item = get_object_or_404(Item, pk=item_id, servable=True)
    feedback.record_opening(visitors.ensure_reader(request), item)
    return HttpResponse(status=204)


def _record_opening(request: HttpRequest, item: Item, cursor: str | None) -> None:
    """Only for a link that this reader was shown, so that another site can plant nothing."""
    try:
        page = Cursor.parse(cursor) if cursor else None
    except BadCursor:
        return
    user_id = visitors.reader_id(request)
    if not user_id and page and page.visit in visitors.own_visits(request):
        user_id = visitors.ensure_reader(request)
    if user_id and page and feedback.was_shown(user_id, page, item):
        feedback.record_opening(user_id, item, page)
    elif visitors.came_from_here(request):
        feedback.record_opening(visitors.ensure_reader(request), item)


def card_of(item: Item) -> Card:
    if not (cards := discovery.cards_of([item.pk])):
        raise Http404
    return cards[0]
