"""The paper's three ways of browsing, as a word for the reader."""

from typing import Literal

import numpy as np

from recommender.engine.habits import Habits

Mode = Literal["focused", "switching", "exploring"]

LATEST_VISITS = 8
SETTLED_AFTER = 5  # visits to one category


def mode_of(habits: Habits) -> Mode:
    """Many changes of category are exploring. One that is still fresh is a switch."""
    codes = habits.visits.codes[-LATEST_VISITS:]
    changes = np.count_nonzero(np.diff(codes))
    if changes == 0 or habits.run >= SETTLED_AFTER:
        return "focused"
    if changes >= 2 and changes >= (len(codes) - 1) / 2 and habits.run < 3:
        return "exploring"
    returned = np.count_nonzero(codes == codes[-1]) >= 0.75 * len(codes)
    return "focused" if returned else "switching"
