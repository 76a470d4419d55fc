"""The space that the stored vectors are in, and its index."""

import logging
from functools import cache

from django.conf import settings
from django.db import connection

from accounts import sql
from catalog.models import Embedding, Item

HNSW = Embedding._meta.indexes[0]
# A load of this many, into a catalog under a quarter of its size, is indexed at its end.
FIRST_LOAD = 2000

log = logging.getLogger(__name__)


def model_in_use() -> str:
    """The encoder that made the stored vectors. Only `reembed` moves a site to another."""
    found = sql.rows("SELECT model FROM catalog_embedding ORDER BY item_id LIMIT 1")
    model = found[0][0] if found else settings.ENCODER
    if model != settings.ENCODER:
        _warn_once(model, settings.ENCODER)
    return model


def has_index() -> bool:
    valid = sql.rows(
        "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass(%(name)s)",
        {"name": HNSW.name},
    )
    return valid == [(True,)]


def drop_index_for_a_first_load() -> None:
    """Building the index at once is several times faster than adding to it row by row."""
    # Each feed entry is looked up in the index, to find its copies.
    coming = Item.objects.filter(needs_embedding=True, source=None).count()
    if coming >= FIRST_LOAD and coming >= 4 * Embedding.objects.filter(private=False).count():
        drop_index()


def drop_index() -> None:
    """Searches are exact, and slower, until `restore_index`."""
    # A plain DROP would queue every page behind any long query.
    politely = "" if connection.in_atomic_block else "CONCURRENTLY"
    with connection.cursor() as cursor:
        cursor.execute(f"DROP INDEX {politely} IF EXISTS {HNSW.name}")


def restore_index() -> None:
    """Also mends what a killed process left. Pages are served while it is built."""
    if not has_index():
        drop_index()
        connection.check_constraints()  # PostgreSQL builds no index while checks are pending
        with connection.schema_editor() as schema:
            schema.add_index(Embedding, HNSW)


@cache
def _warn_once(stored: str, wanted: str) -> None:
    log.warning(
        "SEMFEED_ENCODER is %s, but the stored vectors are from %s. "
        "The site keeps using that one until `reembed` is run.",
        wanted,
        stored,
    )
