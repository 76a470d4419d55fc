"""What the encoder reads of an item, and the queue of those that it has still to read."""

from collections.abc import Collection
from typing import NamedTuple

from accounts import sql

BATCH = 512

# Automatic labels are left out, so that they never feed on themselves.
GIVEN_TAGS = "CASE WHEN tags_are_automatic THEN '{}' ELSE tags END"
COLUMNS = f"""item.id, title, left(description, 4000), {GIVEN_TAGS},
    CASE WHEN language_is_automatic THEN '' ELSE language END, edited"""


class Text(NamedTuple):
    pk: int
    title: str
    description: str
    tags: list[str]
    language: str
    edited: list[str]


def next_batch(taken: Collection[int]) -> list[Text]:
    # A reader is waiting for their history, but a long one does not stop the catalog.
    most_private = BATCH - BATCH // 8
    queue = """SELECT id FROM catalog_item
               WHERE needs_embedding AND id NOT IN (SELECT unnest(%(taken)s::int8[]))"""
    found = sql.rows(
        f"""WITH private AS (
                {queue} AND owner_id IS NOT NULL ORDER BY id DESC LIMIT {most_private}
            ), others AS (
                {queue} AND id NOT IN (TABLE private)
                ORDER BY id DESC LIMIT {BATCH} - (SELECT count(*) FROM private))
            SELECT {COLUMNS} FROM (TABLE private UNION ALL TABLE others) chosen,
            LATERAL (SELECT * FROM catalog_item WHERE id = chosen.id OFFSET 0) item""",
        {"taken": sql.array(taken)},
    )
    return [Text(*row) for row in found]
