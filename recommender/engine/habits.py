"""What a reader's visits say about their categories: which are familiar, and how they roam."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints
from recommender.engine.compiled import kernel
from recommender.engine.history import Action, History

SESSION_GAP = 30 * 60.0
# Logs hold too few returns after longer than this for the models to tell them apart.
LONGEST_AWAY = 180 * 86400.0
# The paper's T, stretched to hold some visits for a reader who comes rarely.
WINDOW = 30 * 86400.0
FEWEST_IN_WINDOW = 10
# One visit makes a category familiar, and one more is needed for this many in the window.
VISITS_PER_STEP = 150


@dataclass(frozen=True, slots=True)
class Visits:
    """The items that a reader took, oldest first."""

    items: Ints
    times: Floats
    codes: Ints  # categories, numbered from 0 in order of first visit
    incongruity: Floats
    categories: Ints  # the category id of each code

    @classmethod
    def of(cls, history: History) -> "Visits":
        """A watch is a visit, and so is a like of an item that was not watched."""
        taken = history.actions == Action.WATCH
        if not taken.all():
            liked = history.actions == Action.LIKE
            taken |= liked & ~np.isin(history.items, history.items[taken])
        codes, categories = _number(history.categories[taken])
        items, times = history.items[taken], history.times[taken]
        return cls(items, times, codes, history.incongruity[taken], categories)

    def __len__(self) -> int:
        return len(self.times)

    def part(self, start: int, stop: int) -> "Visits":
        codes, kept = _number(self.codes[start:stop])
        times, incongruity = self.times[start:stop], self.incongruity[start:stop]
        return Visits(self.items[start:stop], times, codes, incongruity, self.categories[kept])


@dataclass(frozen=True, slots=True)
class Habits:
    """A reader at one moment. Arrays have one value for each category code of the visits."""

    visits: Visits
    away: float  # seconds since the last visit
    window: int  # how many of the latest visits are in the window
    counts: Ints  # visits in the window
    familiar: Bools
    run: int  # how many of the latest visits were to one category
    session: int  # how many visits the latest session had

    @classmethod
    def of(cls, visits: Visits, now: float) -> "Habits":
        """There must be a visit."""
        start = int(np.searchsorted(visits.times, now - WINDOW))
        window = max(len(visits) - start, min(FEWEST_IN_WINDOW, len(visits)))
        counts = np.bincount(visits.codes[-window:], minlength=len(visits.categories))
        familiar = counts > window // VISITS_PER_STEP
        familiar[visits.codes[-1]] = True  # so that a new topic counts at once
        away = min(max(now - float(visits.times[-1]), 0.0), LONGEST_AWAY)
        return cls(visits, away, window, counts, familiar, *_stretches(visits.times, visits.codes))

    @property
    def in_session(self) -> bool:
        return self.away <= SESSION_GAP

    @property
    def familiar_categories(self) -> Ints:
        return self.visits.categories[self.familiar]

    @property
    def diversity(self) -> float:
        """Section 4.2: familiar categories over the visits to them."""
        return float(self.familiar.sum() / self.counts[self.familiar].sum())

    @property
    def incongruity(self) -> float:
        """Section 4.3: the mean over the window."""
        return float(self.visits.incongruity[-self.window :].sum() / self.window)

    def affinity(self, half_life: float) -> Floats:
        """Each category's share of the visits, which count half for every `half_life` after."""
        weights = np.exp2(np.arange(1 - len(self.visits), 1) / half_life)
        return np.bincount(self.visits.codes, weights) / weights.sum()


@kernel
def _number(categories: Ints) -> tuple[Ints, Ints]:
    codes, distinct = np.empty_like(categories), np.empty_like(categories)
    known = 0
    for visit, category in enumerate(categories):
        code = 0
        while code < known and distinct[code] != category:
            code += 1
        codes[visit], distinct[code] = code, category
        known += code == known
    return codes, distinct[:known]


@kernel
def _stretches(times: Floats, codes: Ints) -> tuple[int, int]:
    run = session = 1
    while run < len(codes) and codes[-run - 1] == codes[-1]:
        run += 1
    while session < len(times) and times[-session] - times[-session - 1] <= SESSION_GAP:
        session += 1
    return run, session
