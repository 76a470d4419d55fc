"""Compile or load the numba kernels before anyone waits for them."""

import numpy as np

from catalog.embed import DIMENSIONS
from recommender.engine.candidates import Items
from recommender.engine.history import Action, History
from recommender.engine.memory import MemoryCatalog
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import PageRequest, build_pages
from recommender.engine.strategies import STRATEGIES
from recommender.engine.tally import Log

ITEMS, EVENTS = 100, 30


def warm_up_pages() -> None:
    history, log = _made_up_events()
    vectors = np.random.default_rng(0).normal(size=(ITEMS, DIMENSIONS)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    ids, zeros = np.arange(ITEMS), np.zeros(ITEMS)
    items = Items(ids, vectors, ids % 5, zeros, zeros, zeros, zeros, zeros)
    catalog = MemoryCatalog(items, log)
    now = history.times[-1] + 60
    for strategy in STRATEGIES.values():
        for size in (10, 20):
            request = PageRequest(strategy, history, None, shipped_site_model(), now, 0, size, 2)
            build_pages(request, catalog)


def warm_up_fits() -> None:
    from recommender.engine.fitting import fit_reader  # the web server never fits

    history, _ = _made_up_events()
    fit_reader(history, shipped_site_model(), history.times[-1] + 60, None)


def _made_up_events() -> tuple[History, Log]:
    items = np.arange(EVENTS)
    times, actions = 1e9 + 60.0 * items**2, np.full(EVENTS, Action.WATCH, np.int64)
    return History(items, times, actions, items % 3, np.zeros(EVENTS)), Log(
        items % 2, items, times, actions
    )
