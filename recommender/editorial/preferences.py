"""The statistics of a blinded comparison. Participants are the units, not their answers."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from recommender.editorial.sequential import Interval

Z = 1.96


@dataclass(frozen=True, slots=True)
class Preference:
    participants: int
    chose_a: int
    chose_b: int
    share: Interval  # of a participant's answers that go to A, on average
    cohens_d: float | None  # None while all participants' shares are the same


def preference(choices: Sequence[Sequence[bool]]) -> Preference | None:
    """From each participant's answers, where True is A. None if there are none."""
    if not choices:
        return None
    shares = [statistics.fmean(answers) for answers in choices]
    mean = statistics.fmean(shares)
    spread = statistics.stdev(shares) if len(shares) > 1 else 0
    chose_a, total = sum(map(sum, choices)), sum(map(len, choices))
    cohens_d = (mean - 0.5) / spread if spread else None
    return Preference(len(shares), chose_a, total - chose_a, _wilson(mean, len(shares)), cohens_d)


def _wilson(share: float, count: int) -> Interval:
    """A 95% interval, on the safe side: a mean of shares varies no more than one of yes or no."""
    shrink = 1 + Z**2 / count
    centre = (share + Z**2 / (2 * count)) / shrink
    reach = Z * math.sqrt(share * (1 - share) / count + (Z / (2 * count)) ** 2) / shrink
    return Interval(share, max(centre - reach, 0), min(centre + reach, 1))
