"""How much of an exact search the index finds, for the searches that real pages make."""

from collections.abc import Iterator

import numpy as np
from django.db.models import Count
from django.test import override_settings

from accounts.api_users import ensure_api_users
from benchmarks.timing import Figure
from catalog.models import Category
from recommender import planning
from recommender.engine.candidates import Nearest
from recommender.engine.situation import Situation
from recommender.positions import Position
from recommender.requests import Options
from recommender.store.selection import Selection
from recommender.store.state import load_state

SEEN_NEAREST = 200


def measure(readers: list[str]) -> Iterator[Figure]:
    named = Category.objects.exclude(name="")
    names = tuple(named.values_list("name", flat=True))
    largest = named.annotate(size=Count("items")).latest("size").name
    cases = {
        "no filter": (Selection(), 0),
        "half the categories": (Selection(names[::2]), 0),
        "a third of them": (Selection(names[1::3]), 0),
        "the first category": (Selection(names[:1]), 0),
        "the largest category": (Selection((largest,)), 0),
        f"the {SEEN_NEAREST} nearest seen": (Selection(), SEEN_NEAREST),
    }
    users = ensure_api_users(readers).values()
    for name, case in cases.items():
        shares = [share for user in users for share in _shares(user, *case)]
        yield Figure(f"recall, {name}", float(np.mean(shares)), least=0.95)


def _shares(user_id: int, selection: Selection, seen: int) -> Iterator[float]:
    position = Position(load_state(user_id), Options())
    request, catalog = planning.page_request(position), position.catalog(selection)
    for lookup in request.strategy.retrieve(Situation(request, catalog), 1):
        if isinstance(lookup, Nearest):
            with override_settings(EXACT_SEARCH=True):
                exclude = catalog.search([Nearest(lookup.vector, seen)], request.served).ids
                exact = catalog.search([lookup], exclude).ids
            if len(exact):
                yield float(np.isin(exact, catalog.search([lookup], exclude).ids).mean())
