"""Building a reader's next pages from what is stored, and caching those not needed yet."""

import time
from dataclasses import replace

import numpy as np

from recommender import cache
from recommender.engine import steering
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.pipeline import Page, PageRequest, build_pages
from recommender.engine.strategies import STRATEGIES, Strategy
from recommender.positions import Position
from recommender.requests import Options
from recommender.store import served
from recommender.store.catalog import describe
from recommender.store.curation import load_boosts, load_latest_of_sources, load_pins
from recommender.store.histories import load_history
from recommender.store.selection import languages_read
from recommender.store.state import State, load_reader_model, load_site_model
from recommender.store.traits import traits_at

PAGES_AT_ONCE = 5


def plan(position: Position) -> list[cache.Coming]:
    """The page for this position, with room for its pins, and some more."""
    pages = build(position, page_request(position))
    seams = [position.after, *(last_item(page) for page in pages[:-1])]
    return [cache.Coming(page, seam) for page, seam in zip(pages, seams, strict=True)]


def build(position: Position, request: PageRequest) -> list[Page]:
    selection = position.selection
    # Another language is no kind of novelty, so it is served only when nothing else is left.
    guessing = request.strategy.personal and not selection.languages
    if guessing and (read := languages_read(position.state)):
        pages = build_pages(request, position.catalog(replace(selection, languages=read)))
        if pages[0].entries:
            return [replace(page, last=False) for page in pages]
    return build_pages(request, position.catalog())


def page_request(position: Position) -> PageRequest:
    state, now = position.state, time.time()
    shown = served.load_shown(state.user_id, position.cursor.visit, position.arm.strategy)
    history = load_history(state, RECENT_EVENTS)
    pinned = np.fromiter(load_pins(state.catalog_version), np.int64)
    return PageRequest(
        strategy=_steered(position.arm.strategy, state, position.options),
        history=steering.with_interests(history, state.choices.interests, now),
        reader=load_reader_model(state.user_id),
        site=load_site_model(state.site_version),
        now=now,
        seed=position.cursor.seed,
        size=max(position.options.size - position.pins_due, 1),
        count=PAGES_AT_ONCE,
        served=np.concatenate([position.ruled_out, pinned]),
        passed_over=shown.elsewhere,
        after=next(iter(describe([position.after]).vectors), None) if position.after else None,
        shown_novel_share=shown.novel_share,
    )


def keep(position: Position, pages: list[cache.Coming]) -> None:
    # Where a scroll ends depends on the scroll, and these pages may be served in another.
    size = position.options.size
    cache.store(position, [c for c in pages if not c.page.last and len(c.page.entries) == size])


def cache_coming_pages(state: State) -> None:
    """Have pages ready of the kind that this user last asked for."""
    assert state.user_id
    latest = served.load_latest(state.user_id)
    if latest and latest.age < cache.LIFETIME:
        position = Position(state, latest.options, latest.cursor.step(1), last_item(latest.page))
    else:
        position = Position(state, latest.options if latest else Options())
    if STRATEGIES[position.arm.strategy].personal:
        keep(position, plan(position))


def last_item(page: Page) -> int | None:
    return page.entries[-1].item if page.entries else None


def _steered(name: str, state: State, options: Options) -> Strategy:
    strategy = STRATEGIES[name]
    novelty = state.choices.novelty if options.novelty is None else options.novelty
    if novelty is None and state.choices.interests and not state.history_version:
        novelty = steering.NOVELTY_BESIDE_INTERESTS
    if novelty is not None:
        strategy = steering.with_novelty(strategy, novelty)
    if name != "adaptive":
        return strategy  # the others stay as their names promise, to be compared with
    if len(latest := load_latest_of_sources(state.catalog_version)):
        strategy = steering.with_fair_sources(
            strategy, latest, lambda ids: traits_at(state.catalog_version).of(ids).sources
        )
    boosted, factors = load_boosts(state.catalog_version)
    return steering.with_boosts(strategy, boosted, factors) if len(boosted) else strategy
