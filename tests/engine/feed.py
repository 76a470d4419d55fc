"""A small simulated site for the engine's tests."""

from dataclasses import replace

import numpy as np

from recommender.engine.candidates import Items
from recommender.engine.history import Action, History
from recommender.engine.memory import MemoryCatalog
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import PageRequest, build_pages
from recommender.engine.strategies import STRATEGIES
from recommender.engine.tally import Log
from recommender.evaluation import synthetic

NOW = synthetic.EPOCH + 30 * 86400


def log_of(events):
    """From (user, item, time) or (user, item, time, action)."""
    rows = np.array([(*event, Action.WATCH)[:4] for event in events], float).reshape(-1, 4)
    users, items, times, actions = rows.T
    return Log(users.astype(int), items.astype(int), times, actions.astype(int))


class Feed:
    """Item `n` is in category (n - 1) % categories, unless `changes` say otherwise."""

    def __init__(self, items=1200, category_count=12, events=(), **changes):
        self.data = data = replace(synthetic.catalog(items, category_count), **changes)
        columns = (data.categories, data.incongruity, data.surprise, data.published)
        self.catalog = MemoryCatalog(
            Items(data.ids, data.vectors, *columns, [], []), log_of(events)
        )

    def of_category(self, category, count, skip=0):
        return self.data.ids[self.data.categories == category][skip : skip + count].tolist()

    def history(self, items=(), gap=120.0, actions=None):
        items = np.array(items, np.int64)
        return History(
            items,
            NOW - gap * np.arange(len(items), 0, -1),
            np.array(actions or [Action.WATCH] * len(items), np.int64),
            self.data.categories[items - 1],
            self.data.incongruity[items - 1],
        )

    def pages(self, history=(), strategy="adaptive", reader=None, seed=0, catalog=None, **more):
        history = history if isinstance(history, History) else self.history(history)
        self.catalog.move_to(NOW, history.items)
        site = shipped_site_model()
        request = PageRequest(STRATEGIES[strategy], history, reader, site, NOW, seed, **more)
        return build_pages(request, catalog or self.catalog)

    def page(self, *args, **options):
        return self.pages(*args, **options)[0]

    def categories(self, page):
        return [self.data.categories[item - 1] for item in ids(page)]

    def cosine(self, left, right):
        return float(self.data.vectors[left - 1] @ self.data.vectors[right - 1])


def ids(page, kind=None):
    return [entry.item for entry in page.entries if kind in (None, entry.kind)]
