"""The one way to a page: history, novelty preference, λ, the lists S and N, blend, order."""

import numpy as np

from recommender.engine import ordering, reasons
from recommender.engine.arrays import Ints, Vectors
from recommender.engine.blend import Blender, novel_slots
from recommender.engine.candidates import Catalog
from recommender.engine.pages import Entry, Page, PageRequest
from recommender.engine.pool import Pool
from recommender.engine.situation import Situation
from recommender.engine.strategies import Strategy

__all__ = ["Entry", "Page", "PageRequest", "arrange", "build_pages", "gather"]

# A page that had to use duplicates or disliked topics is tried once more on this many times
# the candidates.
WIDER = 4
# Pages are built ahead only from this share of each list, beyond which a new search does better.
GOOD_PART = 0.5


def build_pages(request: PageRequest, catalog: Catalog) -> list[Page]:
    """Up to `request.count` consecutive pages, and at least one."""
    situation = Situation(request, catalog)
    pages, made_do = _pages_from(gather(situation))
    if made_do and not pages[0].last:
        pages, _ = _pages_from(gather(situation, WIDER))
    return pages


def gather(situation: Situation, widen: int = 1) -> Pool:
    request = situation.request
    reach = widen * max(1, request.size / 10) ** 0.5
    lookups = request.strategy.retrieve(situation, reach)
    return Pool(situation, situation.catalog.search(lookups, request.served))


def arrange(strategy: Strategy, vectors: Vectors, after: Vectors | None) -> Ints:
    """The order in which to show a page, given its vectors best first and the item before it."""
    if strategy.order == "rank" or len(vectors) < 2:
        return np.arange(len(vectors))
    if strategy.order == "greedy":
        return np.asarray(ordering.greedy(ordering.cosine_distances(vectors)))
    return np.asarray(ordering.order_vectors(vectors, after))


def _pages_from(pool: Pool) -> tuple[list[Page], bool]:
    """The pages, and whether the first had to make do with held-back items."""
    situation = pool.situation
    request, strategy = situation.request, situation.request.strategy
    scores = strategy.score(pool).astype(np.float64)
    preference = strategy.preference(pool, scores) if strategy.preference else 0.0
    blend = strategy.blend(preference)
    if not len(pool):
        return [Page([], preference, blend, last=True)], False

    blender = Blender(pool, scores, strategy.spread(pool))
    spare = 1 - GOOD_PART if strategy.personal else 0
    reserve = {side: spare * blender.left(side) for side in (False, True)}
    pages: list[Page] = []
    after, first_made_do = request.after, False
    while len(pages) < request.count:
        novel = novel_slots(request.size, blend, situation.rng.random())
        needs = {False: request.size - novel, True: novel}
        if pages and any(blender.left(side) - needs[side] < reserve[side] for side in needs):
            break
        rows, made_do = blender.choose(request.size, novel)
        if pages and made_do:
            break
        first_made_do |= made_do
        rows = rows[arrange(strategy, pool.items.vectors[rows], after)]
        after = pool.items.vectors[rows[-1]]
        last = len(pool) <= request.size
        pages.append(Page(reasons.entries(pool, rows), preference, blend, last))
    return pages, first_made_do
