"""Get a page, or record that one of its items was opened. Both the site and the API call this."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.utils import timezone

from catalog.models import Event, Item
from recommender import cache, planning
from recommender.engine.pipeline import Page
from recommender.requests import BadCursor, Cursor, Options
from recommender.store import served
from recommender.store.cards import Card, load_cards
from recommender.store.catalog import StoredCatalog
from recommender.store.state import State, load_state

# A first page asked for again this soon, with nothing changed, is a retry and not a new visit.
RETRY_SECONDS = 5
DOUBLE_CLICK = timedelta(seconds=30)

ENDINGS = {
    "empty_catalog": "The catalog has no items to serve yet.",
    "empty_category": "This category has no items to serve.",
    "exhausted": "You have seen everything there is for now.",
}


@dataclass(frozen=True, slots=True)
class Feed:
    cursor: Cursor
    options: Options
    cards: list[Card]
    novelty_preference: float
    blend: float  # λ
    ending: str | None  # a key of ENDINGS, if no page follows
    age: float = 0  # seconds since it was first served

    @property
    def next(self) -> Cursor | None:
        return None if self.ending else self.cursor.step(1)

    @property
    def ending_message(self) -> str | None:
        return ENDINGS[self.ending] if self.ending else None


def start_visit(user_id: int | None, options: Options, *, may_be_retry: bool = False) -> Feed:
    state = load_state(user_id)
    latest = served.load_latest(user_id) if may_be_retry and user_id else None
    if (
        latest
        and latest.age < RETRY_SECONDS
        and (latest.cursor.number, latest.options, latest.stamp) == (0, options, state.stamp)
    ):
        return _again(user_id, latest)
    return _serve(state, options, Cursor.new_visit(), after=None)


def get_page(user_id: int | None, cursor: Cursor, **asked: Any) -> Feed:
    """The page at a cursor, with its visit's options. Of those, only the size may change."""
    known = served.load_pages(user_id, cursor.visit, cursor.number - 1, cursor.number)
    if not known:
        raise BadCursor
    latest = known[-1]
    options = replace(latest.options, **asked)
    if replace(options, size=latest.options.size) != latest.options:
        raise BadCursor("This cursor was made for another strategy or category.")
    if latest.cursor == cursor:
        return _again(user_id, latest)
    return _serve(load_state(user_id), options, cursor, planning.last_item(latest.page))


def get_pages_again(user_id: int | None, first: Cursor, last_number: int) -> list[Feed]:
    """A stretch of a scroll that has been served before."""
    pages = served.load_pages(user_id, first.visit, first.number, last_number)
    return [_again(user_id, page) for page in pages]


def record_opening(user_id: int, cursor: Cursor, item: Item) -> None:
    """Count a watch, if the item was on this user's page: a link from elsewhere plants nothing."""
    pages = served.load_pages(user_id, cursor.visit, cursor.number, cursor.number)
    if not any(entry.item == item.pk for page in pages for entry in page.page.entries):
        return
    now = timezone.now()
    watch = {"user_id": user_id, "item": item, "type": Event.Type.WATCH}
    if not Event.objects.filter(**watch, timestamp__range=(now - DOUBLE_CLICK, now)).exists():
        Event.objects.create(**watch, timestamp=now)


def _serve(state: State, options: Options, cursor: Cursor, after: int | None) -> Feed:
    if coming := cache.take(cache.key_for(state, options, cursor.visit), state):
        page = planning.joined(coming, options, after)
        cards = load_cards(page.entries)
        if len(cards) == len(page.entries) and served.save_page(state, cursor, options, page):
            return _feed(state.user_id, cursor, options, page, cards)
    first, *later = planning.plan(state, options, cursor, after)
    if not served.save_page(state, cursor, options, first.page):
        # Another request for this page came first, and both must give the same answer.
        return get_page(state.user_id, cursor)
    planning.keep(state, options, cursor.visit, later)
    return _feed(state.user_id, cursor, options, first.page, load_cards(first.page.entries))


def _again(user_id: int | None, earlier: served.Served) -> Feed:
    cards = load_cards(earlier.page.entries)
    return _feed(user_id, earlier.cursor, earlier.options, earlier.page, cards, earlier.age)


def _feed(
    user_id: int | None,
    cursor: Cursor,
    options: Options,
    page: Page,
    cards: list[Card],
    age: float = 0,
) -> Feed:
    ending = _ending(user_id, options) if page.last else None
    return Feed(cursor, options, cards, page.novelty_preference, page.blend, ending, age)


def _ending(user_id: int | None, options: Options) -> str:
    version = load_state(user_id).catalog_version
    if StoredCatalog(version, user_id, options.category).category_sizes():
        return "exhausted"
    return "empty_category" if options.category else "empty_catalog"
