"""Getting a page. Both the site and the API call this."""

from dataclasses import dataclass, replace
from typing import Any

from recommender import cache, planning
from recommender.engine.pipeline import Page
from recommender.placing import place
from recommender.positions import Position
from recommender.requests import BadCursor, Cursor, Options
from recommender.store import served
from recommender.store.cards import Card, load_cards
from recommender.store.selection import Selection, category_sizes
from recommender.store.state import State, load_state

# A first page asked for again this soon, with nothing changed, is a retry and not a new visit.
RETRY_SECONDS = 5

ENDINGS = {
    "empty_catalog": "The catalog has no items to serve yet.",
    "nothing_matches": "No item gets past these filters and mutes.",
    "exhausted": "You have seen everything there is for now.",
}


@dataclass(frozen=True, slots=True)
class Feed:
    cursor: Cursor  # also the page's id, which events may quote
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
    return _serve(Position(state, options))


def get_page(user_id: int | None, cursor: Cursor, **asked: Any) -> Feed:
    """The page at a cursor, with its visit's options. Its size and novelty may change."""
    known = served.load_pages(user_id, cursor.visit, cursor.number - 1, cursor.number)
    if not known:
        raise BadCursor
    latest = known[-1]
    options = replace(latest.options, **asked)
    if replace(options, size=latest.options.size, novelty=latest.options.novelty) != latest.options:
        raise BadCursor("This cursor was made for another strategy or other filters.")
    if latest.cursor == cursor:
        return _again(user_id, latest)
    return _serve(Position(load_state(user_id), options, cursor, planning.last_item(latest.page)))


def get_pages_again(user_id: int | None, first: Cursor, last_number: int) -> list[Feed]:
    """A stretch of a scroll that has been served before."""
    pages = served.load_pages(user_id, first.visit, first.number, last_number)
    entries = [entry for earlier in pages for entry in earlier.page.entries]
    cards = {card.pk: card for card in load_cards(entries)}
    return [
        _feed(user_id, earlier, [cards[e.item] for e in earlier.page.entries if e.item in cards])
        for earlier in pages
    ]


def _serve(position: Position) -> Feed:
    user_id, cursor, stamp = position.state.user_id, position.cursor, position.state.stamp

    def saved(page: Page, cards: list[Card]) -> Feed | None:
        record = served.Served(cursor, position.options, position.arm, page, stamp, age=0)
        return _feed(user_id, record, cards) if served.save_page(user_id, record) else None

    if not position.pins_due and (coming := cache.take(position)):
        page = place(coming, position)
        cards = load_cards(page.entries)
        if len(cards) == len(page.entries) and (feed := saved(page, cards)):
            return feed
    first, *later = planning.plan(position)
    page = place(first, position)
    if feed := saved(page, load_cards(page.entries)):
        planning.keep(position, later)
        return feed
    # Another request for this page came first, and both must give the same answer.
    if not (winner := served.load_pages(user_id, cursor.visit, cursor.number, cursor.number)):
        raise BadCursor
    return _again(user_id, winner[0])


def _again(user_id: int | None, earlier: served.Served) -> Feed:
    return _feed(user_id, earlier, load_cards(earlier.page.entries))


def _feed(user_id: int | None, record: served.Served, cards: list[Card]) -> Feed:
    page, options = record.page, record.options
    ending = _ending(load_state(user_id), options) if page.last else None
    return Feed(
        record.cursor, options, cards, page.novelty_preference, page.blend, ending, record.age
    )


def _ending(state: State, options: Options) -> str:
    if category_sizes(state.catalog_version, Selection.of(state, options)):
        return "exhausted"
    anything = category_sizes(state.catalog_version, Selection())
    return "nothing_matches" if anything else "empty_catalog"
