"""Giving new and edited items their vectors and incongruity scores."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.db import connection, transaction

from accounts import sql
from catalog import embed
from catalog.models import Item
from recommender.engine.arrays import Floats, Vectors
from recommender.engine.incongruity import score_items
from recommender.store.packing import vector_text

BATCH = 512
LOCK = "embedding"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Text:
    pk: int
    title: str
    description: str
    tags: list[str]


def waiting() -> int:
    return Item.with_private.filter(needs_embedding=True).count()


def embed_waiting(progress: Callable[[int], object] = lambda count: None) -> None:
    """Embed until nothing waits, the newest items first. Callers hold LOCK."""
    done = 0
    while texts := _next_batch():
        _embed_or_blame(texts)
        progress(len(texts))
        done += len(texts)
    if done > BATCH:
        # Plans made for a small catalog are wrong for a large one.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE catalog_item, catalog_embedding")


def _next_batch() -> list[Text]:
    pending = Item.with_private.filter(needs_embedding=True).order_by("-id")
    return [Text(*row) for row in pending.values_list("pk", "title", "description", "tags")[:BATCH]]


def _embed_or_blame(texts: list[Text]) -> None:
    """One item that breaks the encoder must not hold up the others."""
    embed.encoder()  # failing to load is no item's fault
    try:
        vectors = embed.encode([embed.item_text(t.title, t.description, t.tags) for t in texts])
        scores = score_items([text.tags for text in texts], embed.encode_tags)
    except Exception as error:
        if len(texts) > 1:
            _embed_or_blame(texts[: len(texts) // 2])
            _embed_or_blame(texts[len(texts) // 2 :])
            return
        log.exception("Could not embed item %s", texts[0].pk)
        Item.with_private.filter(pk=texts[0].pk).update(
            needs_embedding=False, embedding_error=repr(error)
        )
    else:
        _save(texts, vectors, *scores)


@transaction.atomic
def _save(texts: list[Text], vectors: Vectors, incongruity: Floats, surprise: Floats) -> None:
    # An item edited while the encoder ran stays in the queue.
    stored = Item.with_private.filter(pk__in=[text.pk for text in texts]).order_by("id")
    locked = stored.select_for_update(no_key=True).values_list("pk", "title", "description", "tags")
    current = {row[0]: Text(*row) for row in locked}
    rows = [row for row, text in enumerate(texts) if current.get(text.pk) == text]
    sql.rows(
        """WITH given AS (
               SELECT * FROM unnest(%(ids)s::int8[], %(vectors)b::text[], %(incongruity)s::float8[],
                                    %(surprise)s::float8[]) AS given (id, vector, paper, surprise)
           ), saved AS (
               INSERT INTO catalog_embedding (item_id, vector, model, private, words)
               SELECT id, vector::halfvec, %(model)s, owner_id IS NOT NULL,
                      CASE WHEN owner_id IS NULL THEN
                          setweight(to_tsvector('english', title), 'A') ||
                          to_tsvector('english', array_to_string(tags, ' ') || ' '
                                                 || left(description, 5000)) END
               FROM given, LATERAL (SELECT owner_id, title, tags, description FROM catalog_item
                                    WHERE id = given.id OFFSET 0) item
               ON CONFLICT (item_id) DO UPDATE
               SET vector = excluded.vector, model = excluded.model, words = excluded.words
           )
           UPDATE catalog_item item
           SET embedded = true, needs_embedding = false, incongruity = paper,
               surprise = given.surprise
           FROM given WHERE item.id = given.id AND item.id = ANY(%(ids)s::int8[])""",
        {
            "ids": sql.array(texts[row].pk for row in rows),
            "vectors": [vector_text(vector) for vector in vectors[rows]],
            "incongruity": sql.array(incongruity[rows].tolist()),
            "surprise": sql.array(surprise[rows].tolist()),
            "model": embed.MODEL,
        },
    )
