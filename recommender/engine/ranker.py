"""Signals to a score: the log odds that an item is the next one taken."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Vectors

# The columns that `signals` fills.
TRAFFIC = ("popularity", "trend_12h", "trend_1h", "trend_3d", "trend_20d", "openings")
ITEM = ("age", "fresh", "surprise")
CONTENT = ("cos_last", "cos_recent", "cos_all", "cos_best", "close_to_last", "published_with_last")
CO_VISITS = (
    *("next", "next_share", "previous_share", "near_last", "near_recent", "near_all"),
    *("lately", "exclusive", "near_category"),
)
CATEGORY = ("familiar", "same_category", "in_run", "affinity_now", "affinity", "dpref", "bored")
FEEDBACK = ("liked", "disliked", "passed_over")
# The same for every candidate, so they only change how much the others count.
READER = (
    "in_session",
    "quiet",
    "away",
    "window",
    "run",
    "mainstream",
    "last_popularity",
    "last_age",
)
SIGNALS = TRAFFIC + ITEM + CONTENT + CO_VISITS + CATEGORY + FEEDBACK + READER
# Each has a row of weights of its own, added to the first as far as it holds.
CONDITIONS = [SIGNALS.index("in_session"), SIGNALS.index("quiet")]


@dataclass(frozen=True, slots=True)
class Ranker:
    """A weighted sum, plus a small hidden layer on a site that has learned one."""

    weights: Floats  # (1 + conditions, signals)
    hidden: Floats  # (signals, units)
    bias: Floats  # (units,)
    output: Floats  # (units,)

    @classmethod
    def linear(cls, weights: Floats) -> "Ranker":
        return cls(weights, np.zeros((len(SIGNALS), 0)), np.zeros(0), np.zeros(0))

    def activations(self, signals: Vectors) -> Floats:
        return np.maximum(signals @ self.hidden + self.bias, 0)

    def scores(self, signals: Vectors, activations: Floats | None = None) -> Floats:
        if activations is None:
            activations = self.activations(signals)
        sums = self.weights @ signals.T
        return (
            sums[0] + (sums[1:] * signals[:, CONDITIONS].T).sum(axis=0) + activations @ self.output
        )
