"""Simulated catalogs and logs, for checks that no real log at hand allows."""

from dataclasses import replace

import numpy as np

from recommender.engine.arrays import Vectors
from recommender.engine.history import Action
from recommender.engine.tally import DAY, HOUR, Log
from recommender.evaluation.dataset import Dataset

DIMENSIONS = 384
TOPICS = 6  # in each category
EPOCH = 1_700_000_000.0


def catalog(items: int, categories: int, seed: int = 0) -> Dataset:
    """Items about topics within categories, as far apart as real texts are, and no events."""
    rng = np.random.default_rng(seed)
    labels = np.arange(items) % categories
    topics = labels * TOPICS + rng.integers(TOPICS, size=items)
    vectors = (
        0.45 * _directions(rng, categories)[labels]
        + 0.6 * _directions(rng, categories * TOPICS)[topics]
        + 0.66 * _directions(rng, items)
    )
    return Dataset(
        ids=np.arange(1, items + 1),
        item_keys=[f"item-{number}" for number in range(1, items + 1)],
        vectors=vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
        categories=labels,
        incongruity=rng.choice([0, 0.1, 0.2], items),
        surprise=rng.uniform(0, 0.3, items),
        published=np.full(items, EPOCH),
        log=_log([]),
        user_keys=[],
    )


def news_log(
    days: int = 10, stories_a_day: int = 300, readers: int = 3000, seed: int = 0
) -> Dataset:
    """A news site, where a story's appeal halves every two hours.

    Readers have favourite sections, and within a session lean to stories like their last.
    """
    rng = np.random.default_rng(seed)
    data = catalog(days * stories_a_day, 12, seed)
    published = EPOCH + np.sort(rng.uniform(0, days * DAY, len(data.ids)))
    appeal = rng.normal(0, 1.2, len(data.ids))
    tastes = np.log(rng.dirichlet(np.full(12, 0.5), readers) + 0.01)
    events = []
    for reader in range(readers):
        unread = np.ones(len(data.ids), bool)
        for time in np.sort(EPOCH + rng.uniform(6 * HOUR, days * DAY, rng.geometric(1 / 6))):
            lean = np.zeros(DIMENSIONS, np.float32)
            for _ in range(rng.geometric(0.4)):
                rows = np.flatnonzero(unread & (published < time) & (published > time - DAY))
                pull = (
                    appeal[rows] + tastes[reader, data.categories[rows]] + data.vectors[rows] @ lean
                )
                pull -= np.log(2) * (time - published[rows]) / (2 * HOUR)
                if len(rows):
                    row = rows[np.argmax(pull + rng.gumbel(size=len(rows)))]
                    events.append((time, reader, data.ids[row]))
                    unread[row], lean = False, 3 * data.vectors[row]
                time += rng.uniform(30, 300)
    keys = [f"reader-{number}" for number in range(readers)]
    return replace(data, published=published, log=_log(sorted(events)), user_keys=keys)


def _directions(rng: np.random.Generator, count: int) -> Vectors:
    return rng.standard_normal((count, DIMENSIONS), np.float32) / np.float32(DIMENSIONS**0.5)


def _log(events: list[tuple[float, int, int]]) -> Log:
    times, users, items = np.array(events).reshape(-1, 3).T
    return Log(
        users.astype(np.int64),
        items.astype(np.int64),
        times,
        np.full(len(times), int(Action.WATCH)),
    )
