"""Logistic regression on fractional targets, drawn towards given coefficients."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.engine.arrays import Floats

# Features are held to this many standard deviations: the model knows nothing further out.
REACH = 4.0
NEWTON_STEPS = 25


def logistic(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def logit(shares: Any) -> Any:
    return np.log(shares / (1 - shares))


@dataclass(frozen=True, slots=True)
class Logistic:
    centre: Floats  # (features,)
    gain: Floats  # one over each feature's spread; zero for a feature that never varied
    coefficients: Floats  # (1 + features,), the intercept first

    @classmethod
    def fit(cls, features: Floats, targets: Floats, penalty: float) -> "Logistic":
        spread = features.std(axis=0)
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
        blank = cls(features.mean(axis=0), gain, np.zeros(1 + len(gain)))
        penalties = np.r_[0.01, np.full(len(gain), penalty)]
        return cls(blank.centre, gain, blank.adjustment(features, targets, penalties))

    def predict(self, features: Floats, adjustment: Floats | float = 0.0) -> Floats:
        return logistic(self._design(features) @ (self.coefficients + adjustment))

    def adjustment(self, features: Floats, targets: Floats, penalties: Floats) -> Floats:
        """What to add to the coefficients to suit these examples, under a ridge penalty."""
        design = self._design(features)
        change = np.zeros_like(self.coefficients)
        for _ in range(NEWTON_STEPS):
            shares = logistic(design @ (self.coefficients + change))
            slope = design.T @ (shares - targets) + penalties * change
            curvature = (design.T * (shares * (1 - shares))) @ design + np.diag(penalties)
            step = np.linalg.solve(curvature, slope)
            longest = np.abs(step).max()
            change -= step / max(longest, 1.0)
            if longest < 1e-6:
                break
        return change

    def _design(self, features: Floats) -> Floats:
        design = np.ones((len(features), len(self.coefficients)))
        design[:, 1:] = np.minimum(np.maximum((features - self.centre) * self.gain, -REACH), REACH)
        return design
