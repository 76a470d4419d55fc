"""Comparing two arms in a way that stays valid however often someone looks.

Each interval is an asymptotic confidence sequence with a normal mixture boundary (Waudby-Smith
and others, "Time-uniform central limit theory and asymptotic confidence sequences"). It needs
values that never change once counted, one for each reader.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

ERROR_RATE = 0.05  # of declaring any difference between equal arms, over all looks and metrics
FEWEST_READERS = 50  # in each arm, before means are close enough to normal
TIGHTEST_AT = 1000  # readers; the choice changes the intervals' width, never their validity

Verdict = Literal["too_early", "undecided", "a", "b", "mixed"]


@dataclass(frozen=True, slots=True)
class Sample:
    """One metric in one arm."""

    readers: int = 0
    mean: float = 0.0
    variance: float = 0.0  # about the mean, divided by `readers`

    @property
    def squared_error(self) -> float:
        # One more unit of spread keeps an arm whose readers all did the same from seeming certain.
        return (self.readers * self.variance + 1) / self.readers**2


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Contrast:
    a: Interval
    b: Interval
    difference: Interval  # A minus B


def boundary(readers: int, error_rate: float) -> float:
    """How many standard errors an interval reaches to each side. A single look would use 1.96."""
    surprise = -2 * math.log(error_rate)
    weight = readers / TIGHTEST_AT * (surprise + math.log(surprise + 1))
    return math.sqrt((1 + 1 / weight) * (math.log(1 + weight) + surprise))


def contrasts(metrics: Sequence[tuple[Sample, Sample]]) -> list[Contrast]:
    """One for each metric's (A, B), sharing the error rate. Empty while there are too few."""
    if any(sample.readers < FEWEST_READERS for pair in metrics for sample in pair):
        return []

    def around(value: float, *samples: Sample) -> Interval:
        readers = sum(sample.readers for sample in samples)
        error = math.sqrt(sum(sample.squared_error for sample in samples))
        reach = error * boundary(readers, ERROR_RATE / len(metrics))
        return Interval(value, value - reach, value + reach)

    return [
        Contrast(around(a.mean, a), around(b.mean, b), around(a.mean - b.mean, a, b))
        for a, b in metrics
    ]


def verdict(found: Sequence[Contrast]) -> Verdict:
    """An arm wins if it is ahead on some metric and behind on none."""
    if not found:
        return "too_early"
    a_ahead = any(contrast.difference.low > 0 for contrast in found)
    b_ahead = any(contrast.difference.high < 0 for contrast in found)
    if a_ahead and b_ahead:
        return "mixed"
    return "a" if a_ahead else "b" if b_ahead else "undecided"
