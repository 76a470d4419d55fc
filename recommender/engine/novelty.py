"""The novelty preference: what share of the next items will be in unfamiliar categories."""

from collections.abc import Iterator, Mapping
from math import log, log1p

import numpy as np

from recommender.engine.arrays import Bools, Floats, Ints
from recommender.engine.boredom import Boredom
from recommender.engine.compiled import kernel
from recommender.engine.habits import SESSION_GAP, Habits, Visits
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.logistic import logistic, logit

LAPLACE = 0.05  # the paper's c
UNKNOWN_READER = 0.5
LEAST_SHARE, MOST_SHARE = 0.04, 0.8
# Readers take more of what they are shown more of. This much of that, in log odds, is undone.
EXPOSURE_EFFECT = 0.35
USUAL_SHARE = 0.25
# A visit is a departure when its category is in none of this many visits before it.
DEPARTURE_MEMORY = 30

PAPER_FEATURES = ("diversity", "ncp", "incongruity")
FEATURES = (
    "diversity",
    "log_ncp",
    "incongruity",
    "bored",
    "dpref_outside",
    "familiar_count",
    "window",
    "seen_once",
    "outside",
    "site_outside",
    "away",
    "run",
    "session",
    "departures_now",
    "departures_lately",
    "departures_usually",
    "wandering",
)


def paper_features(habits: Habits, boredom: Boredom) -> Floats:
    """Equation 5."""
    return np.array([habits.diversity, boredom.ncp(habits.familiar), habits.incongruity])


def features(habits: Habits, boredom: Boredom, site_shares: Mapping[int, float]) -> Floats:
    """The values of FEATURES. `site_shares` is each category's share of the site's traffic."""
    familiar, counts = habits.familiar, habits.counts
    site_inside = sum(site_shares.get(c, 0.0) for c in habits.familiar_categories.tolist())
    return np.array(
        [
            habits.diversity,
            log(1e-6 - boredom.ncp(familiar)),
            habits.incongruity,
            boredom.bored[habits.visits.codes[-1]],
            log(0.01 + boredom.dpref @ ~familiar / (boredom.dpref.sum() + 1e-30)),
            log(familiar.sum()),
            log(habits.window),
            np.count_nonzero(counts == 1) / habits.window,
            log(1.02 - familiar[habits.visits.codes].sum() / len(habits.visits)),
            logit(0.99 - 0.98 * min(site_inside, 1.0)),
            log1p(habits.away / 60),
            log(habits.run),
            log(habits.session),
            *_roaming(habits.visits.codes),
        ]
    )


def offer_features(preference: float, scores: Floats, novel: Bools, in_session: bool) -> Floats:
    """What the history says, beside the ranker's own chance that the next item is a novel one."""
    odds = np.exp(scores - scores.max())
    shares = np.clip([preference, odds @ novel / odds.sum()], 0.005, 0.995)
    return np.append(logit(shares), in_session)


def wandering(habits: Habits) -> float:
    """From 0 for a reader who stays in one category to 1 for one who changes with every item."""
    return _roaming(habits.visits.codes)[3]


def corrected(preference: float, shown_share: float | None) -> float:
    """The preference less the pull of the feed itself, and within bounds."""
    if shown_share is not None:
        pull = logit(min(max(shown_share, 0.1), MOST_SHARE)) - logit(USUAL_SHARE)
        preference = logistic(logit(min(max(preference, 1e-6), 1 - 1e-6)) - EXPOSURE_EFFECT * pull)
    return float(min(max(preference, LEAST_SHARE), MOST_SHARE))


def session_starts(visits: Visits) -> Ints:
    """The visits that open a session, apart from the first."""
    return np.flatnonzero(np.diff(visits.times) > SESSION_GAP) + 1


def outcomes(visits: Visits, moments: Ints) -> Iterator[tuple[Habits, float]]:
    """For each of these visits, the reader just before it and the novel share that followed.

    At a session's start that is equation 4. Within one, it is whether this one visit was novel.
    """
    ends = np.r_[session_starts(visits), len(visits)]
    for moment in moments.tolist():
        before = visits.part(max(moment - RECENT_EVENTS, 0), moment)
        habits = Habits.of(before, float(visits.times[moment]))
        end = moment + 1 if habits.in_session else ends[np.searchsorted(ends, moment, "right")]
        taken = visits.categories[visits.codes[moment:end]].tolist()
        familiar = set(habits.familiar_categories.tolist())
        novel = sum(category not in familiar for category in taken)
        c = 0.0 if habits.in_session else LAPLACE
        yield habits, (novel + c) / (len(taken) + 2 * c)


@kernel
def _roaming(codes: Ints) -> tuple[float, float, float, float]:
    """The rate of departures at three half-lives, and of late changes of category.

    One change followed by a run is a deliberate switch, and fades. Many changes are wandering.
    """
    keep = np.exp2(-1 / np.array([2.0, 8.0, 60.0, 3.0]))
    hits, total = np.full(4, 0.3), np.ones(4)
    latest = np.full(len(codes), -DEPARTURE_MEMORY - 1)
    latest[codes[0]] = 0
    for visit in range(1, len(codes)):
        distance = visit - latest[codes[visit]]
        latest[codes[visit]] = visit
        for rate in range(4):
            hits[rate] = keep[rate] * hits[rate] + (
                distance > (DEPARTURE_MEMORY if rate < 3 else 1)
            )
            total[rate] = keep[rate] * total[rate] + 1
    rates = hits / total
    return rates[0], np.log(rates[1] + 0.03), np.log(rates[2] + 0.03), rates[3]
