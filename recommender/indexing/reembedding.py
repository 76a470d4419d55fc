"""Moving a site to another encoder. New vectors gather aside, and go into use all at once."""

from collections.abc import Callable
from uuid import uuid4

from django.db import transaction

from accounts import sql
from catalog import embed
from catalog.models import CatalogVersion, Embedding, Item
from catalog.models.items import NextEmbedding
from recommender import indexing
from recommender.indexing import categorising, space
from recommender.indexing.analysis import Result, analyse
from recommender.indexing.texts import BATCH, COLUMNS, Text
from recommender.store.packing import vector_text

LOCK = "reembedding"
CHECKSUM = f"md5(ROW({COLUMNS})::text)"

Progress = Callable[[int], object]


def remaining(model: str) -> int:
    return Embedding.objects.count() - NextEmbedding.objects.filter(model=model).count()


def reembed(model: str, progress: Progress = lambda count: None) -> None:
    """A run that is killed changes nothing in use, and the next goes on from there.

    Callers hold this module's LOCK.
    """
    with embed.using(model):
        embed.encoder()
    NextEmbedding.objects.exclude(model=model).delete()
    _gather(model, progress)
    with sql.exclusive(indexing.LOCK, wait=True):
        _gather(model, progress)  # what was added or edited in the meantime
        space.drop_index()  # a graph that held both spaces would find little in either
        _switch()
        space.restore_index()
        indexing.embed_waiting()


def _gather(model: str, progress: Progress) -> None:
    after = 0
    while found := sql.rows(
        f"""SELECT {COLUMNS}, {CHECKSUM} FROM catalog_item item
            WHERE embedded AND id > %(after)s::int8 AND {CHECKSUM} IS DISTINCT FROM
                (SELECT checksum FROM catalog_nextembedding WHERE item_id = item.id)
            ORDER BY id LIMIT {BATCH}""",
        {"after": after},
    ):
        analysis = analyse([Text(*row[:-1]) for row in found], model)
        _set_aside(analysis.results, {row[0]: row[-1] for row in found}, model)
        progress(len(found))
        after = found[-1][0]


def _set_aside(results: list[Result], checksums: dict[int, str], model: str) -> None:
    sql.rows(
        """INSERT INTO catalog_nextembedding
               (item_id, vector, model, checksum, incongruity, surprise)
           SELECT id, vector::halfvec, %(model)s, checksum, incongruity, surprise
           FROM unnest(%(ids)s::int8[], %(vectors)b::text[], %(checksums)b::text[],
                       %(incongruity)s::float8[], %(surprise)s::float8[])
                AS given (id, vector, checksum, incongruity, surprise)
           WHERE EXISTS (SELECT FROM catalog_item WHERE id = given.id FOR KEY SHARE)
           ON CONFLICT (item_id) DO UPDATE SET (vector, checksum, incongruity, surprise) =
               (excluded.vector, excluded.checksum, excluded.incongruity, excluded.surprise)""",
        {
            "ids": sql.array(result.text.pk for result in results),
            "vectors": [vector_text(result.vector) for result in results],
            "checksums": [checksums[result.text.pk] for result in results],
            "incongruity": sql.array(result.incongruity for result in results),
            "surprise": sql.array(result.surprise for result in results),
            "model": model,
        },
    )


@transaction.atomic
def _switch() -> None:
    items = Item.with_private.filter(embedded=True).order_by("id")
    ids = list(items.select_for_update(no_key=True).values_list("pk", flat=True))
    sql.rows(
        """WITH next AS (DELETE FROM catalog_nextembedding RETURNING *), moved AS (
               UPDATE catalog_embedding old SET vector = next.vector, model = next.model
               FROM next WHERE old.item_id = next.item_id
           ), failed AS (
               DELETE FROM catalog_embedding old
               WHERE NOT EXISTS (SELECT FROM catalog_nextembedding WHERE item_id = old.item_id)
           )
           UPDATE catalog_item SET incongruity = next.incongruity, surprise = next.surprise,
               needs_category = needs_category OR category_is_automatic
           FROM next WHERE catalog_item.id = next.item_id"""
    )
    categorising.refit_readers_of(ids)
    # What the new encoder failed on goes back to the queue, where its error is recorded.
    items.filter(embedding=None).update(embedded=False, needs_embedding=True)
    CatalogVersion.objects.update(token=uuid4())
