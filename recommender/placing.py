"""Fitting a built page to its place in a scroll: its pins, and the item before it."""

from dataclasses import replace

import numpy as np

from recommender import cache, planning
from recommender.arms import arm_for
from recommender.engine import pins
from recommender.engine.candidates import Named
from recommender.engine.pipeline import Entry, Page, arrange
from recommender.engine.strategies import STRATEGIES
from recommender.requests import Cursor, Options
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.curation import load_pins
from recommender.store.selection import Selection
from recommender.store.state import State


def place(
    coming: cache.Coming, state: State, options: Options, cursor: Cursor, after: int | None
) -> Page:
    page, strategy = coming.page, STRATEGIES[arm_for(state, options).strategy]
    slots = _pins_due(state, options, cursor, page.last)
    fixed: list[int] = []
    if slots:
        page, fixed = _with_pins(page, slots, options.size)
    if not strategy.separated or (not slots and coming.after == after):
        return page
    wanted = [entry.item for entry in page.entries] + ([after] if after else [])
    items = describe(wanted)
    if len(items.ids) < len(wanted):
        return page  # an item is gone or repeats, which the caller will notice
    vectors = items.vectors[np.searchsorted(items.ids, wanted)]
    own, seam = vectors[: len(page.entries)], vectors[-1] if after else None
    order = pins.order_around(own, fixed, seam) if fixed else arrange(strategy, own, seam)
    return replace(page, entries=[page.entries[row] for row in order])


def _pins_due(state: State, options: Options, cursor: Cursor, is_last: bool) -> dict[int, int]:
    """The place on this page of each pin whose slot the scroll has reached."""
    before = cursor.number * options.size
    reached = {
        item: slot - 1 - before
        for item, slot in load_pins(state.catalog_version).items()
        if is_last or slot <= before + options.size
    }
    if not reached:
        return {}
    catalog = StoredCatalog(state.catalog_version, state.user_id, Selection.of(state, options))
    lookup = Named(np.fromiter(reached, np.int64))
    allowed = catalog.search([lookup], planning.ruled_out(options, cursor)).ids.tolist()
    return {item: place for item, place in reached.items() if item in allowed}


def _with_pins(page: Page, slots: dict[int, int], size: int) -> tuple[Page, list[int]]:
    pinned = list(slots)[:size]
    entries = pins.make_room(page.entries, size - len(pinned))
    places = pins.free_places([slots[item] for item in pinned], len(entries) + len(pinned))
    for item, spot in zip(pinned, places, strict=True):
        entries.insert(spot, Entry(item, "pinned", "pinned", None))  # type: ignore[arg-type]
    nothing_left_over = len(page.entries) + len(slots) <= size
    return replace(page, entries=entries, last=page.last and nothing_left_over), places
