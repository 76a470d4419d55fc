"""Building a reader's next pages from what is stored, and caching those not needed yet."""

import time
from dataclasses import replace

import numpy as np

from recommender import cache
from recommender.arms import arm_for
from recommender.engine import steering
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.pipeline import Page, PageRequest, build_pages
from recommender.engine.strategies import STRATEGIES, Strategy
from recommender.requests import Cursor, Options
from recommender.store import served
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.curation import load_boosts, load_latest_of_sources, load_pins
from recommender.store.histories import load_history
from recommender.store.pins import count_due, pins_waiting, ruled_out
from recommender.store.selection import Selection, languages_read
from recommender.store.state import State, load_reader_model, load_site_model
from recommender.store.traits import traits_of

PAGES_AT_ONCE = 5


def plan(state: State, options: Options, cursor: Cursor, after: int | None) -> list[cache.Coming]:
    """The page at `cursor` with room for its pins, and some more. `after` ends the page before."""
    pages = build(state, options, page_request(state, options, cursor, after))
    seams = [after, *(last_item(page) for page in pages[:-1])]
    return [cache.Coming(page, seam) for page, seam in zip(pages, seams, strict=True)]


def build(state: State, options: Options, request: PageRequest) -> list[Page]:
    selection = Selection.of(state, options)
    # Another language is no kind of novelty, so it is served only when nothing else is left.
    read = () if selection.languages or not request.strategy.personal else languages_read(state)
    pages = _build(state, request, replace(selection, languages=read)) if read else []
    if not pages or not pages[0].entries:
        return _build(state, request, selection)
    return [replace(page, last=False) for page in pages]


def page_request(state: State, options: Options, cursor: Cursor, after: int | None) -> PageRequest:
    name, now = arm_for(state, options).strategy, time.time()
    shown = served.load_shown(state.user_id, cursor.visit, name)
    history = load_history(state.user_id, RECENT_EVENTS)
    pinned = np.fromiter(load_pins(state.catalog_version), np.int64)
    return PageRequest(
        strategy=_steered(name, state, options),
        history=steering.with_interests(history, state.choices.interests, now),
        reader=load_reader_model(state.user_id),
        site=load_site_model(state.site_version),
        now=now,
        seed=cursor.seed,
        size=max(options.size - count_due(pins_waiting(state, options, cursor), options.size), 1),
        count=PAGES_AT_ONCE,
        served=np.concatenate([ruled_out(options, cursor), pinned]),
        passed_over=shown.elsewhere,
        after=next(iter(describe([after]).vectors), None) if after else None,
        shown_novel_share=shown.novel_share,
    )


def keep(state: State, options: Options, visit: str, pages: list[cache.Coming]) -> None:
    # Where a scroll ends depends on the scroll, and these pages may be served in another.
    full = [c for c in pages if not c.page.last and len(c.page.entries) == options.size]
    cache.store(cache.key_for(state, options, visit), state, full)


def cache_coming_pages(state: State) -> None:
    """Have pages ready of the kind that this user last asked for."""
    assert state.user_id
    latest = served.load_latest(state.user_id)
    options = latest.options if latest else Options()
    if not STRATEGIES[arm_for(state, options).strategy].personal:
        return
    if latest and latest.age < cache.LIFETIME:
        cursor, after = latest.cursor.step(1), last_item(latest.page)
    else:
        cursor, after = Cursor.new_visit(), None
    keep(state, options, cursor.visit, plan(state, options, cursor, after))


def last_item(page: Page) -> int | None:
    return page.entries[-1].item if page.entries else None


def _build(state: State, request: PageRequest, selection: Selection) -> list[Page]:
    return build_pages(request, StoredCatalog(state.catalog_version, state.user_id, selection))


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
            strategy, latest, lambda ids: traits_of(ids)["source"]
        )
    boosted, factors = load_boosts(state.catalog_version)
    return steering.with_boosts(strategy, boosted, factors) if len(boosted) else strategy
