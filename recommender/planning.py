"""Building a reader's next pages from what is stored, and caching those not needed yet."""

import time
from dataclasses import replace

import numpy as np

from recommender import cache
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.pipeline import Page, PageRequest, arrange, build_pages
from recommender.engine.strategies import STRATEGIES
from recommender.requests import Cursor, Options
from recommender.store import served
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.histories import load_history
from recommender.store.state import State, load_reader_model, load_site_model

PAGES_AT_ONCE = 5


def plan(
    state: State, options: Options, cursor: Cursor, after: int | None, count: int = PAGES_AT_ONCE
) -> list[cache.Coming]:
    """The page at `cursor` and some that follow it. `after` ends the page before."""
    shown = served.load_shown(state.user_id, cursor.visit, options.strategy)
    request = PageRequest(
        strategy=STRATEGIES[options.strategy],
        history=load_history(state.user_id, RECENT_EVENTS),
        reader=load_reader_model(state.user_id),
        site=load_site_model(state.site_version),
        now=time.time(),
        seed=int(cursor.visit[:12], 16) + cursor.number,
        size=options.size,
        count=count,
        served=served.load_scroll(cursor.visit) if cursor.number else np.empty(0, np.int64),
        passed_over=shown.elsewhere,
        after=next(iter(describe([after]).vectors), None) if after else None,
        shown_novel_share=shown.novel_share,
    )
    pages = build_pages(
        request, StoredCatalog(state.catalog_version, state.user_id, options.category)
    )
    seams = [after, *(last_item(page) for page in pages[:-1])]
    return [cache.Coming(page, seam) for page, seam in zip(pages, seams, strict=True)]


def keep(state: State, options: Options, visit: str, pages: list[cache.Coming]) -> None:
    # Where a scroll ends depends on the scroll, and these pages may be served in another.
    full = [coming for coming in pages if not coming.page.last]
    cache.store(cache.key_for(state, options, visit), state, full)


def cache_coming_pages(state: State) -> None:
    """Have pages ready of the kind that this user last asked for."""
    assert state.user_id
    latest = served.load_latest(state.user_id)
    options = latest.options if latest else Options()
    if not STRATEGIES[options.strategy].personal:
        return
    if latest and latest.age < cache.LIFETIME:
        cursor, after = latest.cursor.step(1), last_item(latest.page)
    else:
        cursor, after = Cursor.new_visit(), None
    keep(state, options, cursor.visit, plan(state, options, cursor, after))


def joined(coming: cache.Coming, options: Options, after: int | None) -> Page:
    """A cached page, ordered again if it follows another item than it was meant to."""
    page, strategy = coming.page, STRATEGIES[options.strategy]
    if coming.after == after or not strategy.separated:
        return page
    wanted = [entry.item for entry in page.entries] + ([after] if after else [])
    items = describe(wanted)
    if len(items.ids) < len(wanted):
        return page  # an item is gone or repeats, which the caller will notice
    vectors = items.vectors[np.searchsorted(items.ids, wanted)]
    order = arrange(strategy, vectors[: len(page.entries)], vectors[-1] if after else None)
    return replace(page, entries=[page.entries[place] for place in order])


def last_item(page: Page) -> int | None:
    return page.entries[-1].item if page.entries else None
