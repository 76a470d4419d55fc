"""The few items of a history that stand for the reader's taste, and what they are close to."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints, Vectors
from recommender.engine.candidates import Catalog
from recommender.engine.history import Action, History
from recommender.engine.tally import first_known

MOST_RECENT, MOST_LIKED, MOST_DISLIKED = 24, 6, 100
RECENT_HALF_LIFE = 2.0  # items
LIKE_WEIGHT = 2.0
# An item this close to an interest belongs to it.
SAME_INTEREST = 0.45


@dataclass(frozen=True, slots=True)
class Taste:
    """The anchors: items that the reader took and did not dislike, latest first."""

    ids: Ints
    vectors: Vectors
    categories: Ints
    liked: Bools
    popularity: Floats
    published: Floats
    surprise: Floats
    disliked: Vectors

    @classmethod
    def of(cls, history: History, catalog: Catalog) -> "Taste":
        latest_first = history.items[::-1]
        judged = np.flatnonzero(history.actions != Action.WATCH)
        verdicts = dict(
            zip(history.items[judged].tolist(), history.actions[judged].tolist(), strict=True)
        )
        recent = list(dict.fromkeys(latest_first.tolist()))
        rated = [item for item in recent if item in verdicts] if verdicts else []
        disliked = [item for item in rated if verdicts[item] == Action.DISLIKE]
        liked = [item for item in rated if verdicts[item] == Action.LIKE]
        kept = [item for item in recent if item not in disliked] if disliked else recent
        anchors = list(dict.fromkeys(kept[:MOST_RECENT] + liked[:MOST_LIKED]))
        disliked = disliked[:MOST_DISLIKED]

        items = catalog.describe(np.array(anchors + disliked, np.int64))
        row_of = {item: row for row, item in enumerate(items.ids.tolist())}
        anchors = [item for item in anchors if item in row_of]
        rows = np.array([row_of[item] for item in anchors], np.int64)
        return cls(
            items.ids[rows],
            items.vectors[rows],
            items.categories[rows],
            np.array([item in verdicts for item in anchors], bool),
            items.popularity[rows],
            first_known(items)[rows],
            items.surprise[rows],
            items.vectors[[row_of[item] for item in disliked if item in row_of]],
        )

    def weights(self, half_life: float) -> Vectors:
        """A weight for each anchor, adding up to one."""
        weights = np.exp2(-np.arange(len(self.ids)) / half_life) * (1 + LIKE_WEIGHT * self.liked)
        return (weights / weights.sum()).astype(np.float32)

    def interests(self, count: int) -> list[Vectors]:
        """Up to `count` directions in which to search, the reader's present one first."""
        alike = (self.vectors @ self.vectors.T > SAME_INTEREST) | np.eye(len(self.ids), dtype=bool)
        weights, left = self.weights(RECENT_HALF_LIFE), self.weights(4 * RECENT_HALF_LIFE)
        found: list[Vectors] = []
        while len(found) < count and left.any():
            centre = int((alike @ left * (left > 0)).argmax()) if found else 0
            members = alike[centre] & (left > 0)
            found.append(unit((weights * members) @ self.vectors))
            left = left * ~members
        return found


def unit(vector: Vectors) -> Vectors:
    return vector / max(np.sqrt(vector @ vector), np.float32(1e-12))
