"""Automatic categories, learned from the public items that people have labelled."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.db import transaction

from accounts import sql
from catalog import embed
from catalog.categories import ensure_categories
from catalog.models import CatalogVersion
from catalog.sample import KEY_PREFIX
from recommender.engine.arrays import Vectors
from recommender.indexing.texts import GIVEN_TAGS
from recommender.store.packing import HALFVEC

if TYPE_CHECKING:
    from catalog.labels.categories import Categoriser, Topics

BATCH = 2000
MOST_EXAMPLES = 20_000
# Automatic categories are chosen again when the examples have grown or shrunk by this factor.
GROWTH = 1.5
IS_EXAMPLE = f"""owner_id IS NULL AND NOT (category_is_automatic OR removed)
    AND NOT starts_with(key, '{KEY_PREFIX}') AND category_id NOT IN (
        SELECT id FROM catalog_category WHERE lower(name) IN
        ('', 'uncategorized', 'uncategorised', 'unknown', 'none', 'other', 'misc', 'n/a'))"""


class Bare(NamedTuple):
    pk: int
    private: bool
    title: str
    tags: list[str]
    vector: Vectors


def choose(items: Sequence[Bare], model: str) -> dict[int, int]:
    """The id of a category for each item."""
    if not items:
        return {}
    from catalog.labels.categories import TOPICS, terms  # imports scikit-learn

    names = _categoriser(model, _examples()).choose(
        np.array([item.vector for item in items]), [terms(item.title, item.tags) for item in items]
    )
    # Were only its own topics created, the list of categories would show what a history is about.
    hiding = TOPICS if any(item.private for item in items) else ()
    ids = ensure_categories({*names, *hiding})
    return {item.pk: ids[name] for item, name in zip(items, names, strict=True)}


def examples_wait() -> bool:
    found = sql.rows(f"SELECT FROM catalog_item WHERE needs_embedding AND {IS_EXAMPLE} LIMIT 1")
    return bool(found)


def reconsider() -> None:
    [(now, then)] = sql.rows(
        f"""SELECT (SELECT count(*) FROM catalog_item WHERE embedded AND {IS_EXAMPLE}), examples
            FROM catalog_catalogversion"""
    )
    if max(now, then) > GROWTH * min(now, then):
        sql.rows(
            """UPDATE catalog_item SET needs_category = true WHERE id = ANY(ARRAY(
                   SELECT id FROM catalog_item WHERE category_is_automatic
                   ORDER BY id FOR NO KEY UPDATE))"""
        )
        CatalogVersion.objects.update(examples=now)


@transaction.atomic
def categorise_some(model: str) -> bool:
    """Categorise a batch of embedded items from their stored vectors. False if none waits."""
    found = sql.rows(
        f"""SELECT id, owner_id IS NOT NULL, title, {GIVEN_TAGS}, halfvec_send(vector)
            FROM catalog_item item JOIN catalog_embedding ON item_id = id WHERE needs_category
            ORDER BY id LIMIT {BATCH} FOR NO KEY UPDATE OF item"""
    )
    if not found:
        return False
    vectors = _vectors([row[-1] for row in found])
    items = [Bare(*[*row[:-1], vector]) for row, vector in zip(found, vectors, strict=True)]
    chosen = choose(items, model)
    refit_readers_of(chosen)
    sql.rows(
        """UPDATE catalog_item item
           SET category_id = category, category_is_automatic = true, needs_category = false
           FROM unnest(%(ids)s::int8[], %(categories)s::int8[]) AS given (id, category)
           WHERE item.id = given.id AND item.id = ANY(%(ids)s::int8[])""",
        {"ids": sql.array(chosen), "categories": sql.array(chosen.values())},
    )
    return True


def refit_readers_of(items: Collection[int]) -> None:
    """A reader's model is fitted to the categories and scores of the items in their history."""
    sql.rows(
        """UPDATE recommender_profile SET history_version = history_version + 1,
               refit_due_at = least(refit_due_at, now() + interval '2 seconds')
           WHERE user_id = ANY(ARRAY(
               SELECT user_id FROM recommender_profile WHERE user_id = ANY(ARRAY(
                   SELECT DISTINCT user_id FROM catalog_event
                   WHERE item_id = ANY(%(items)s::int8[])))
               ORDER BY user_id FOR NO KEY UPDATE))""",
        {"items": sql.array(items)},
    )


def _examples() -> tuple[str, str]:
    """Their ids, and a digest that changes with their labels and vectors.

    Past the limit, it is the largest categories that are thinned.
    """
    [(ids, digest)] = sql.rows(
        f"""SELECT coalesce(array_agg(id ORDER BY id), '{{}}')::text,
                   md5(string_agg(name || embedding.xmin, ',' ORDER BY id))
            FROM (SELECT id, category_id FROM catalog_item WHERE embedded AND {IS_EXAMPLE}
                  ORDER BY row_number() OVER (PARTITION BY category_id ORDER BY shuffle), id
                  LIMIT {MOST_EXAMPLES}) item
            JOIN catalog_embedding embedding ON item_id = id
            JOIN (SELECT id AS category_id, name FROM catalog_category) named USING (category_id)"""
    )
    return ids, digest


@lru_cache(maxsize=1)
def _categoriser(model: str, examples: tuple[str, str]) -> "Categoriser":
    from catalog.labels.categories import Categoriser, terms

    found = sql.rows(
        f"""SELECT halfvec_send(vector), title, {GIVEN_TAGS}, name
            FROM catalog_item item JOIN catalog_embedding ON item_id = item.id
            JOIN catalog_category category ON category.id = category_id
            WHERE item.id = ANY(%(ids)s::int8[]) ORDER BY item.id""",
        {"ids": examples[0]},
    )
    words = [terms(title, tags) for _, title, tags, _ in found]
    vectors = _vectors([row[0] for row in found])
    return Categoriser(_topics(model), vectors, words, [row[-1] for row in found])


@lru_cache(maxsize=1)
def _topics(model: str) -> "Topics":
    from catalog.labels.categories import Topics

    with embed.using(model):
        return Topics(embed.encode)


def _vectors(packed: list[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), HALFVEC)["values"].astype(np.float32)
