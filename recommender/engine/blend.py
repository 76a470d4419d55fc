"""Equation 6: choosing a page from the similar list S and the novel list N."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints, Vectors
from recommender.engine.compiled import kernel, simd_kernel
from recommender.engine.pool import DUPLICATE, Pool

# Why an item is used only when nothing else is left. The higher, the later.
FOLDED, SHUNNED, TAKEN = 1, 2, 4


@dataclass(frozen=True, slots=True)
class Spread:
    """What a page gives up for variety, in units of an item's worth."""

    crowding_similar: float = 0.0  # for each chosen item of the same category
    crowding_novel: float = 0.0
    likeness: float = 0.0  # times the mean cosine to the chosen items


def novel_slots(size: int, blend: float, chance: float) -> int:
    """size * λ / (1 + λ), rounded by a `chance` in [0, 1) so that it is right on average."""
    return min(int(size * blend / (1 + blend) + chance), size)


class Blender:
    """Chooses consecutive pages from one pool."""

    def __init__(self, pool: Pool, scores: Floats, spread: Spread | None) -> None:
        self._pool, self._scores, self._spread = pool, scores, spread
        self._folds = pool.situation.request.strategy.personal
        self._held = SHUNNED * pool.shunned.astype(np.int64)
        if self._folds:
            self._held |= FOLDED * pool.repeats

    def left(self, novel: bool) -> int:
        """How many good items remain in a list."""
        return int(np.count_nonzero((self._held == 0) & (self._pool.novel == novel)))

    def choose(self, size: int, novel: int) -> tuple[Ints, bool]:
        """The rows of a page, best first, and whether it had to make do with held-back items."""
        items, spread = self._pool.items, self._spread or Spread()
        rows, made_do = _choose(
            self._worth() if self._spread else self._scores,
            np.ascontiguousarray(items.vectors),
            np.ascontiguousarray(items.categories),
            self._pool.novel,
            self._held,
            np.array([size - novel, novel]),
            np.array([spread.crowding_similar, spread.crowding_novel]) * min(10 / size, 1),
            spread.likeness,
            DUPLICATE if self._folds else np.inf,
        )
        return rows[np.lexsort((rows, self._scores[rows]))[::-1]], made_do

    def _worth(self) -> Floats:
        """The root of each item's chance of being the one taken from its list.

        Likely items then keep their place, and variety is bought with the unlikely ones.
        """
        worth = np.zeros(len(self._pool))
        for members in (self._pool.novel, ~self._pool.novel):
            rows = np.flatnonzero(members & (self._held < TAKEN))
            if len(rows):
                odds = np.exp(self._scores[rows] - self._scores[rows].max())
                worth[rows] = np.sqrt(odds / odds.sum())
        return worth


@kernel
def _choose(
    worth: Floats,
    vectors: Vectors,
    categories: Ints,
    novel: Bools,
    held: Ints,
    slots: Ints,
    crowding: Floats,
    likeness: float,
    duplicate: float,
) -> tuple[Ints, bool]:
    """Take the best item of a list with a free slot, again and again. Marks them in `held`."""
    chosen = np.empty(min(slots.sum(), (held < TAKEN).sum()), np.int64)
    crowd, alike = np.zeros(len(worth)), np.zeros(len(worth))
    made_do = False
    for step in range(len(chosen)):
        best, best_tier, best_value = -1, 2 * TAKEN, -np.inf
        for row in range(len(worth)):
            side = int(novel[row])
            tier = 2 * held[row] + (slots[side] <= 0)
            value = worth[row] - crowding[side] * crowd[row] - likeness * alike[row] / max(step, 1)
            if held[row] < TAKEN and (
                tier < best_tier or (tier == best_tier and value >= best_value)
            ):
                best, best_tier, best_value = row, tier, value
        made_do |= best_tier > 1
        chosen[step], held[best] = best, TAKEN
        slots[int(novel[best])] -= 1
        for row in range(len(worth)):
            cosine = _dot(vectors[row], vectors[best])
            alike[row] += cosine
            crowd[row] += categories[row] == categories[best]
            if cosine >= duplicate:
                held[row] |= FOLDED
    return chosen, made_do


@simd_kernel
def _dot(left: Vectors, right: Vectors) -> np.float32:
    total = np.float32(0)
    for index in range(len(left)):
        total += left[index] * right[index]
    return total
