"""Turning a log into the examples that a site model learns from. Each stage has a bounded cost."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from recommender.engine import fitting, hsmm, novelty
from recommender.engine.arrays import Bools, Floats, Ints, Vectors
from recommender.engine.habits import Visits
from recommender.engine.history import History
from recommender.engine.models import CENSORS, ReaderModel, SiteModel
from recommender.engine.pipeline import gather
from recommender.engine.signals import signals
from recommender.engine.situation import Situation
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation import sessions
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.replay import Progress, Readers, Replay
from recommender.evaluation.training import Choice

POPULATION_EVENTS = 60_000
SHARE_EVENTS = 10_000
MOST_MOMENTS = 6000  # of each kind
MOST_CHOICES = 7000
# Exact search costs a pass over the catalog, so a large one gets fewer choices.
MOST_ITEM_PASSES = 200_000_000
# Examples are drawn from the latest events, this many for each one drawn.
RECENCY = 4


@dataclass(frozen=True, slots=True)
class Offer:
    """The candidates at a moment, and whether a novel item was then taken."""

    features: Floats  # of the novelty preference
    signals: Vectors
    novel: Bools
    in_session: bool
    took_novel: bool


@dataclass(frozen=True)
class Lessons:
    """Examples, oldest first."""

    outcomes: dict[str, Floats]  # for each regression, rows of features and then the target
    choices: list[Choice]
    offers: list[Offer]


def population(datasets: list[Dataset], site: SiteModel) -> SiteModel:
    """`site` with its HSMMs fitted to the latest events of all these readers together."""
    times, labels, ends = [], [], []
    for number, dataset in enumerate(datasets):
        log = dataset.log.select(slice(-POPULATION_EVENTS // len(datasets), None))
        categories = dataset.categories[np.searchsorted(dataset.ids, log.items)]
        pairs = log.users * (categories.max() + 1) + categories
        labels.append(pairs * len(datasets) + number)
        times.append(log.times)
        # A history ends at its last event: a reader who left the site is not thereby bored.
        last = np.zeros(len(dataset.user_keys))
        last[log.users] = log.times
        ends.append(last[log.users])
    visits = [np.concatenate(parts) for parts in (times, labels, ends)]
    fits = {name: hsmm.fit(*visits, censor_after=censor) for name, censor in CENSORS.items()}
    return replace(site, boredom={name: fit.parameters for name, fit in fits.items()})


def category_shares(dataset: Dataset) -> dict[int, float]:
    rows = np.searchsorted(dataset.ids, dataset.log.items[-SHARE_EVENTS:])
    categories, counts = np.unique(dataset.categories[rows], return_counts=True)
    return dict(zip(categories.tolist(), (counts / counts.sum()).tolist(), strict=True))


def collect(replay: Replay, site: SiteModel, progress: Progress) -> Lessons:
    readers = Readers(site, _boredom_alone)
    return Lessons(outcomes(replay, readers, progress), *choices(replay, readers, progress))


def outcomes(replay: Replay, readers: Readers, progress: Progress) -> dict[str, Floats]:
    kinds = sessions.watches(replay, -np.inf)
    events = np.concatenate([_recent(replay, kind, MOST_MOMENTS) for kind in kinds])
    found = defaultdict(list)
    for done, (user, past, visits, place) in enumerate(sessions.situations(replay, events), 1):
        reader = readers.of(user, past)
        for name, features, share in fitting.examples(visits, place, readers.site, reader):
            found[name].append((visits.times[place[0]], *features, share))
        progress("Learning the novelty preference", done, len(events))
    return {name: np.array(sorted(rows))[:, 1:] for name, rows in found.items()}


def choices(
    replay: Replay, readers: Readers, progress: Progress
) -> tuple[list[Choice], list[Offer]]:
    """An item that retrieval missed teaches the ranker nothing, so its moment is no choice."""
    count = min(MOST_CHOICES, MOST_ITEM_PASSES // len(replay.dataset.ids))
    events = _recent(replay, replay.queries(-np.inf), count)
    found, offers = [], []
    for moment in replay.moments(events, "Learning the ranking", progress):
        reader = readers.of(moment.user, moment.history)
        request = moment.request(STRATEGIES["adaptive"], readers.site, reader)
        situation = Situation(request, replay.catalog)
        pool, habits = gather(situation), situation.habits
        table = np.ascontiguousarray(signals(pool))
        found += [Choice(table, int(row)) for row in np.flatnonzero(pool.items.ids == moment.item)]
        if habits and situation.split_by_category and len(pool):
            features = novelty.features(habits, situation.boredom, readers.site.category_shares)
            category = replay.dataset.categories[np.searchsorted(replay.dataset.ids, moment.item)]
            took_novel = category not in situation.familiar
            offers.append(Offer(features, table, pool.novel, habits.in_session, took_novel))
    return found, offers


def _recent(replay: Replay, events: Ints, count: int) -> Ints:
    return replay.draw(events[-RECENCY * count :], count, seed=0)


def _boredom_alone(history: History, site: SiteModel, now: float) -> ReaderModel:
    return fitting.fit_boredom(Visits.of(history), site, now)
