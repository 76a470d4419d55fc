"""Measures with 95% intervals, from resampling whole readers."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints

RESAMPLES = 500
CALIBRATION_BINS = 10


@dataclass(frozen=True, slots=True)
class Estimate:
    """NaN throughout when there was nothing to measure."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        if np.isnan(self.value):
            return "-"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


class Bootstrap:
    """Each measure is an array whose first value is for the data, and the rest for resamples.

    All use the same resamples, so the ratio or difference of two gives a paired interval.
    """

    def __init__(self, users: Ints) -> None:
        distinct, self._owners = np.unique(users, return_inverse=True)
        count = len(distinct)
        draws = np.random.default_rng(0).integers(max(count, 1), size=(RESAMPLES, count))
        self._weights = np.array(
            [np.ones(count), *(np.bincount(d, minlength=count) for d in draws)]
        )

    def mean(self, values: np.ndarray, where: np.ndarray | None = None) -> Floats:
        where = np.ones(len(values)) if where is None else where
        return ratio(self._total(values * where), self._total(where))

    def r_squared(self, predicted: Floats, actual: Floats) -> Floats:
        variance = self.mean(actual**2) - self.mean(actual) ** 2
        return 1 - ratio(self.mean((predicted - actual) ** 2), variance)

    def coverage(self, pages: list[Ints], catalog_size: int) -> Floats:
        """The share of the catalog on any page.

        A resample repeats readers and so always covers less. Only its spread is kept.
        """
        owners = np.repeat(self._owners, [len(page) for page in pages])
        items = np.unique(np.concatenate(pages), return_inverse=True)[1]
        shares = (
            np.array([np.count_nonzero(np.bincount(items, row[owners])) for row in self._weights])
            / catalog_size
        )
        shares[1:] += shares[0] - shares[1:].mean()
        return shares

    def _total(self, values: np.ndarray) -> Floats:
        return self._weights @ np.bincount(self._owners, values)


def ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(len(above), np.nan), where=np.abs(below) > 1e-12)


def estimate(measure: Floats) -> Estimate:
    resampled = measure[1:][~np.isnan(measure[1:])]
    if np.isnan(measure[0]) or not len(resampled):
        return Estimate(np.nan, np.nan, np.nan)
    return Estimate(float(measure[0]), *np.percentile(resampled, [2.5, 97.5]).tolist())


def calibration_curve(predicted: Floats, actual: Floats) -> Floats:
    """(bins, 2): the mean predicted and actual share, in equal bins by the prediction."""
    bins = np.array_split(np.argsort(predicted, kind="stable"), CALIBRATION_BINS)
    means = [(predicted[rows].mean(), actual[rows].mean()) for rows in bins if len(rows)]
    return np.array(means).reshape(-1, 2)


def adjacent_distance(vectors: np.ndarray) -> float:
    """The mean cosine distance between neighbours on a page; 0 with fewer than two items."""
    if len(vectors) < 2:
        return 0.0
    return 1 - float((vectors[1:] * vectors[:-1]).sum()) / (len(vectors) - 1)
