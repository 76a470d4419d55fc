"""Storing what was worked out for a batch, all of it or none."""

from collections.abc import Collection
from typing import NamedTuple

import orjson
from django.db import transaction

from accounts import sql
from catalog.duplicates import find_originals
from catalog.models import Item
from recommender.indexing import categorising
from recommender.indexing.analysis import Analysis, Result
from recommender.indexing.texts import COLUMNS, Text
from recommender.store.packing import vector_text


class Stored(NamedTuple):
    text: Text
    private: bool
    from_feed: bool
    wants_category: bool


@transaction.atomic
def save(analysis: Analysis, model: str, examples_wait: bool) -> None:
    """While examples wait, a file's bare items get no category, as their like may be among them."""
    stored = _lock([result.text.pk for result in analysis.results])
    # An item edited while the encoder ran stays in the queue.
    results = {
        result.text.pk: result
        for result in analysis.results
        if result.text.pk in stored and stored[result.text.pk].text == result.text
    }
    if results:
        _insert_embeddings(results.values(), model)
        entries = {pk: result.language for pk, result in results.items() if stored[pk].from_feed}
        originals = find_originals(entries) if entries else {}
        bare = [
            categorising.Bare(pk, row.private, row.text.title, row.text.tags, results[pk].vector)
            for pk, row in stored.items()
            if pk in results and row.wants_category
            if row.private or row.from_feed or not examples_wait
        ]
        categories = categorising.choose(bare, model)
        categorising.refit_readers_of(results)
        _update_items(results.values(), stored, categories, originals)
    for pk, error in analysis.errors.items():
        Item.with_private.filter(pk=pk).update(needs_embedding=False, embedding_error=error)


def _lock(ids: list[int]) -> dict[int, Stored]:
    found = sql.rows(
        f"""SELECT {COLUMNS}, owner_id IS NOT NULL, source_id IS NOT NULL AND owner_id IS NULL,
                   category_is_automatic OR ('category' <> ALL(edited) AND
                       category_id IN (SELECT id FROM catalog_category WHERE lower(name) = ''))
            FROM catalog_item item WHERE id = ANY(%(ids)s::int8[]) ORDER BY id FOR NO KEY UPDATE""",
        {"ids": sql.array(ids)},
    )
    return {row[0]: Stored(Text(*row[:-3]), *row[-3:]) for row in found}


def _insert_embeddings(results: Collection[Result], model: str) -> None:
    sql.rows(
        """INSERT INTO catalog_embedding (item_id, vector, model, private, words)
           SELECT id, vector::halfvec, %(model)s, owner_id IS NOT NULL,
                  CASE WHEN owner_id IS NULL THEN
                      setweight(to_tsvector('english', title), 'A') ||
                      to_tsvector('english', tags || ' ' || left(description, 5000)) END
           FROM unnest(%(ids)s::int8[], %(vectors)b::text[], %(tags)b::text[])
                AS given (id, vector, tags),
           LATERAL (SELECT owner_id, title, description FROM catalog_item
                    WHERE id = given.id OFFSET 0) item
           ON CONFLICT (item_id) DO UPDATE
           SET vector = excluded.vector, model = excluded.model, words = excluded.words""",
        {
            "ids": sql.array(result.text.pk for result in results),
            "vectors": [vector_text(result.vector) for result in results],
            "tags": [" ".join(result.text.tags) for result in results],
            "model": model,
        },
    )


def _update_items(
    results: Collection[Result],
    stored: dict[int, Stored],
    categories: dict[int, int],
    originals: dict[int, int],
) -> None:
    rows = [
        {
            "id": text.pk,
            "tags": tags,
            "tags_are_automatic": tags != text.tags,
            "language": language,
            "language_is_automatic": language != text.language,
            "category_id": categories.get(text.pk),
            "needs_category": stored[text.pk].wants_category and text.pk not in categories,
            "duplicate_of_id": originals.get(text.pk),
            "incongruity": incongruity,
            "surprise": surprise,
        }
        for text, _, tags, language, incongruity, surprise in results
    ]
    copied = ", ".join(f"{c} = given.{c}" for c in rows[0] if c not in ("id", "category_id"))
    sql.rows(
        f"""UPDATE catalog_item item SET embedded = true, needs_embedding = false, {copied},
                category_id = coalesce(given.category_id, item.category_id),
                category_is_automatic = item.category_is_automatic OR given.category_id IS NOT NULL
            FROM json_populate_recordset(NULL::catalog_item, %(rows)s::json) given
            WHERE item.id = given.id AND item.id = ANY(%(ids)s::int8[])""",
        {"rows": orjson.dumps(rows).decode(), "ids": sql.array(r.text.pk for r in results)},
    )
