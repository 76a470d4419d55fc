"""Lists other than the feed: more like this, and search. A reader's mutes and filters hold."""

from collections.abc import Iterable

import numpy as np

from accounts import sql
from catalog.models import Item
from recommender.engine.candidates import Nearest
from recommender.engine.pipeline import Entry
from recommender.requests import Options
from recommender.store.cards import Card, load_cards
from recommender.store.catalog import StoredCatalog, describe
from recommender.store.selection import Selection, category_sizes
from recommender.store.state import load_state

# Ranking reads every match, so a word that is in most items is ranked among this many.
RANKED_MATCHES = 2000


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
    found = sql.rows(
        f"""SELECT item_id FROM (
                SELECT item_id, words, popularity FROM (
                    SELECT item_id, words FROM catalog_embedding
                    WHERE words @@ websearch_to_tsquery('english', %(query)s) OFFSET 0
                ) hit, LATERAL (
                    SELECT popularity FROM catalog_item WHERE id = item_id AND {conditions}
                    AND category_id = ANY(%(categories)s::int8[]) OFFSET 0
                ) item LIMIT {RANKED_MATCHES}
            ) allowed
            ORDER BY ts_rank(words, websearch_to_tsquery('english', %(query)s), 1) DESC,
                     popularity DESC, item_id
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
