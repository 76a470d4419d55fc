"""The questions of a blinded comparison: invented histories, and two strategies' pages for each."""

from dataclasses import replace

import numpy as np
from django.db.models import Count

from catalog.models import Item
from recommender import planning
from recommender.engine.arrays import Ints
from recommender.engine.candidates import SHUFFLE_RANGE, Nearest, Sample
from recommender.engine.history import Action, History
from recommender.engine.pages import no_ids
from recommender.engine.pipeline import build_pages
from recommender.models.comparisons import Question
from recommender.positions import Position
from recommender.requests import Options
from recommender.store.catalog import StoredCatalog
from recommender.store.selection import Selection
from recommender.store.state import State, load_state

# How many items a history takes from one category after another, as in the paper's case studies.
RUNS = {"focused": (7,), "transitional": (5, 2), "exploratory": (1,) * 7}
QUESTIONS_EACH = 3
FEWEST_CATEGORIES, FEWEST_ITEMS = 3, 10
SECONDS_PER_ITEM = 240.0


def draw_questions(strategies: tuple[str, str], rng: np.random.Generator) -> list[Question]:
    """Unsaved questions, made from the public catalog and from no reader's history."""
    state = load_state(None)
    catalog = StoredCatalog(state.catalog_version, None, _main_language())
    categories = [pk for pk, size in catalog.category_sizes().items() if size >= FEWEST_ITEMS]
    if len(categories) < FEWEST_CATEGORIES:
        raise ValueError(
            f"Sample histories need {FEWEST_CATEGORIES} categories with at least {FEWEST_ITEMS} "
            f"served items each. The catalog has {len(categories)}."
        )
    questions = []
    for number, browsing in enumerate(list(RUNS) * QUESTIONS_EACH):
        history = _draw_history(catalog, rng.permutation(categories), RUNS[browsing], rng)
        a, b = (_page_after(history, name, state, catalog) for name in strategies)
        questions.append(
            Question(number=number, browsing=browsing, history=history.tolist(), list_a=a, list_b=b)
        )
    return questions


def _main_language() -> Selection:
    """Nobody can judge a list that they cannot read."""
    known = Item.objects.filter(servable=True).exclude(language="").values_list("language")
    commonest = known.annotate(items=Count("pk")).order_by("-items")[:1]
    return Selection(languages=("", *(language for language, _ in commonest)))


def _draw_history(
    catalog: StoredCatalog, categories: Ints, runs: tuple[int, ...], rng: np.random.Generator
) -> Ints:
    """Each run is a random item's closest neighbours within its category."""
    taken = no_ids()
    for category, length in zip(np.resize(categories, len(runs)).tolist(), runs, strict=True):
        seed = catalog.search([Sample(int(rng.integers(SHUFFLE_RANGE)), 1, [category])], taken)
        run = catalog.search([Nearest(seed.vectors[0], length, [category])], taken)
        taken = np.r_[taken, rng.permutation(run.ids)]
    return taken


def _page_after(ids: Ints, strategy: str, state: State, catalog: StoredCatalog) -> list[int]:
    request = planning.page_request(Position(state, Options(strategy)))
    items = catalog.describe(ids)
    rows = np.searchsorted(items.ids, ids)
    history = History(
        items=ids,
        times=request.now - SECONDS_PER_ITEM * np.arange(len(ids), 0, -1),
        actions=np.full(len(ids), Action.WATCH, np.int64),
        categories=items.categories[rows],
        incongruity=items.incongruity[rows],
    )
    request = replace(request, history=history, served=np.r_[request.served, ids], count=1)
    return [entry.item for entry in build_pages(request, catalog)[0].entries]
