"""Fitting a built page to its place in a scroll: its pins, and the item before it."""

from dataclasses import replace

import numpy as np

from recommender import cache
from recommender.engine import pins
from recommender.engine.pipeline import Entry, Page, arrange
from recommender.engine.strategies import STRATEGIES
from recommender.positions import Position
from recommender.store.catalog import describe


def place(coming: cache.Coming, position: Position) -> Page:
    strategy, after = STRATEGIES[position.arm.strategy], position.after
    page, fixed = _with_pins(coming.page, position) if position.pins else (coming.page, [])
    if not strategy.separated or (not fixed and coming.after == after):
        return page
    wanted = [entry.item for entry in page.entries] + ([after] if after else [])
    items = describe(wanted)
    if len(items.ids) < len(wanted):
        return page  # an item is gone or repeats, which the caller will notice
    vectors = items.vectors[np.searchsorted(items.ids, wanted)]
    own, seam = vectors[: len(page.entries)], vectors[-1] if after else None
    order = pins.order_around(own, fixed, seam) if fixed else arrange(strategy, own, seam)
    return replace(page, entries=[page.entries[row] for row in order])


def _with_pins(page: Page, position: Position) -> tuple[Page, list[int]]:
    """The page and the places of its pins. A scroll's end takes those it would never reach."""
    waiting, size = position.pins, position.options.size
    room = size - len(page.entries) if page.last else 0
    pinned = list(waiting)[: max(position.pins_due, room)]
    entries = page.entries[: size - len(pinned)]
    places = pins.free_places([waiting[item] for item in pinned], len(entries) + len(pinned))
    for item, spot in zip(pinned, places, strict=True):
        entries.insert(spot, Entry(item, "pinned", "pinned", None))
    nothing_left_over = len(page.entries) + len(waiting) <= size
    return replace(page, entries=entries, last=page.last and nothing_left_over), places
