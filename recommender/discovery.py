"""Lists other than the feed: topics, saved, similar, search. A reader's mutes and filters hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from accounts import sql
from catalog.models import Category, Item
from recommender.engine.candidates import Nearest
from recommender.engine.pipeline import Entry
from recommender.models import SavedItem
from recommender.requests import Options
from recommender.store.cards import Card, load_cards
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.selection import Selection, category_sizes
from recommender.store.state import load_state

# Ranking reads every match, so a word that is in more items is ranked among this many.
RANKED_MATCHES = 50_000


@dataclass(frozen=True, slots=True)
class Topic:
    pk: int
    name: str
    size: int


@lru_cache(maxsize=1)
def topics(version: str) -> list[Topic]:
    """The named categories that have something to serve, in order of name."""
    sizes = category_sizes(version, Selection())
    named = Category.objects.filter(pk__in=sizes).exclude(name="").values_list("pk", "name")
    return [Topic(pk, name, sizes[pk]) for pk, name in named]


def saved_items(user_id: int | None, count: int, before: int = 0) -> tuple[list[Card], int | None]:
    """The latest first, and the `before` of the next page, since the list shrinks as it is read."""
    saved = SavedItem.objects.filter(user=user_id or 0, item__servable=True)
    saved = saved.filter(pk__lt=before) if before else saved
    rows = list(saved.order_by("-pk").values_list("pk", "item")[: count + 1])
    following = rows[count - 1][0] if len(rows) > count else None
    return cards_of(item for _, item in rows[:count]), following


def cards_of(ids: Iterable[int]) -> list[Card]:
    """In the order given, leaving out what cannot be served."""
    return load_cards([Entry(pk, "similar", "listed", None) for pk in ids])


def similar_items(item: Item, user_id: int | None, count: int) -> list[Card]:
    """The nearest items that the user has not had, nearest first."""
    anchor = describe([item.pk])
    if not len(anchor.ids):
        return []
    state = load_state(user_id)
    catalog = StoredCatalog(state.catalog_version, user_id, Selection.of(state, Options()))
    found = catalog.search([Nearest(anchor.vectors[0], count)], anchor.ids)
    order = np.argsort(-(found.vectors @ anchor.vectors[0]), kind="stable")
    return cards_of(found.ids[order[:count]].tolist())


def search_items(query: str, user_id: int | None, count: int, skip: int = 0) -> list[Card]:
    """Full-text matches, best first. Quotes, `or` and a minus work as on the web."""
    state = load_state(user_id)
    selection = Selection.of(state, Options())
    conditions, values = selection.conditions()
    asked = "websearch_to_tsquery('english', %(query)s)"
    found = sql.rows(
        # Ranking comes first, so that only the best are checked against the reader's filters.
        f"""SELECT item_id FROM (
                SELECT item_id, ts_rank(words, (SELECT {asked}), 1) AS rank FROM (
                    SELECT * FROM (
                        SELECT item_id, words FROM catalog_embedding
                        WHERE words @@ (SELECT {asked}) OFFSET 0
                    ) every LIMIT {RANKED_MATCHES}
                ) hit ORDER BY rank DESC OFFSET 0
            ) ranked, LATERAL (
                SELECT popularity FROM catalog_item WHERE id = item_id AND {conditions}
                AND category_id = ANY(%(categories)s::int8[]) OFFSET 0
            ) item ORDER BY rank DESC, popularity DESC, item_id
            LIMIT %(count)s::int8 OFFSET %(skip)s::int8""",
        values
        | {
            "query": query.replace("\0", " "),
            "categories": sql.array(category_sizes(state.catalog_version, selection)),
            "count": count,
            "skip": skip,
        },
    )
    return cards_of(pk for (pk,) in found)
