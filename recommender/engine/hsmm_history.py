"""Turn a history of visits into one sequence of gaps for each category."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints
from recommender.engine.compiled import kernel
from recommender.engine.hsmm_gaps import SHORTEST_GAP


class Gaps(NamedTuple):
    """Each visit opens one gap. They are sorted by category, and then by time."""

    visits: Ints  # (n,) where the opening visit stands in the history
    seconds: Floats  # (n,) uncensored
    logs: Floats  # (n,) censored
    complete: Floats  # (n,) 1 where observed, 0 where censored
    bounds: Ints  # (categories + 1,) where each sequence starts, and then n


def split_gaps(
    times: ArrayLike, categories: ArrayLike, now: ArrayLike, censor_after: float
) -> Gaps:
    moments = np.array(times, dtype=np.float64)
    labels = np.array(categories, dtype=np.int64)
    if moments.ndim != 1 or moments.shape != labels.shape:
        raise ValueError(f"times {moments.shape} and categories {labels.shape} must be one length")
    if not censor_after >= SHORTEST_GAP:
        raise ValueError(f"censor_after must be {SHORTEST_GAP} s or more, not {censor_after}")
    ends = np.empty(len(moments))
    ends[:] = now
    # NumPy sorts 16-bit keys by radix, several times faster.
    keys = labels.astype(np.int16) if _all_small(labels) else labels
    visits = keys.argsort(kind="stable")
    seconds, censored, complete, bounds = _measure(
        moments, labels, ends, visits, float(censor_after)
    )
    return Gaps(visits, seconds, np.log(censored), complete, bounds)


@kernel
def _all_small(labels: Ints) -> bool:
    small = True
    for label in labels:
        small &= -(2**15) <= label < 2**15
    return small


@kernel
def _measure(
    times: Floats, labels: Ints, ends: Floats, visits: Ints, censor_after: float
) -> tuple[Floats, Floats, Floats, Ints]:
    count = len(visits)
    seconds, censored, complete = np.empty(count), np.empty(count), np.empty(count)
    bounds = np.empty(count + 1, np.int64)
    bounds[0] = sequences = 0
    for gap in range(count):
        visit = visits[gap]
        closed = gap + 1 < count and labels[visits[gap + 1]] == labels[visit]
        length = (times[visits[gap + 1]] if closed else ends[visit]) - times[visit]
        if not abs(length) < np.inf:
            raise ValueError("times and now must be finite")
        if closed and length < 0:
            raise ValueError("times must be oldest first within each category")
        seconds[gap] = max(length, SHORTEST_GAP)
        censored[gap] = min(seconds[gap], censor_after)
        complete[gap] = 1.0 if closed and length <= censor_after else 0.0
        if not closed:
            sequences += 1
            bounds[sequences] = gap + 1
    return seconds, censored, complete, bounds[: sequences + 1]
