"""Why an item is on the page, in words that are true and give no other reader away."""

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.covisits import NEXT
from recommender.engine.pages import Entry
from recommender.engine.pool import Pool
from recommender.engine.tally import DAY, levels

# {category} is the item's category, and {title} the title of the reader's own item `about`.
REASONS = {
    "liked": "Close to “{title}”, which you liked",
    "opened": "Close to “{title}”, which you opened",
    "followed": "People who open “{title}” often go on to this",
    "familiar": "More from {category}",
    "bridge": "A step into {category}, by way of “{title}”",
    "unfamiliar": "A change of scene: {category}",
    "distant": "Unlike your latest picks",
    "trending": "Getting attention now",
    "popular": "Popular here",
    "recent": "New in {category}",
    "pick": "From {category}",
}

CLOSE, CONNECTED = 0.45, 0.35  # cosines
# Fewer readers than this are never spoken of, since one of them could be recognised.
CROWD = 5
RECENT = 3 * DAY


def entries(pool: Pool, rows: Ints) -> list[Entry]:
    followed = _followed(pool)
    trending = levels(pool.items.trend[rows], pool.situation.request.now)[:, 0] >= CROWD
    return [
        Entry(
            int(pool.items.ids[row]),
            "novel" if pool.novel[row] else "similar",
            *(_personal(pool, row, followed) or (_general(pool, row, hot), None)),
        )
        for row, hot in zip(rows.tolist(), trending.tolist(), strict=True)
    ]


def _followed(pool: Pool) -> dict[int, int]:
    """For an item, the latest anchor from which a crowd went straight on to it."""
    if pool.situation.co_visits is None:
        return {}
    pairs = pool.situation.co_visits[1]
    strong = np.flatnonzero(pairs.weights[:, NEXT] >= CROWD)[::-1]
    return dict(zip(pairs.others[strong].tolist(), pairs.anchors[strong].tolist(), strict=True))


def _personal(pool: Pool, row: int, followed: dict[int, int]) -> tuple[str, int | None] | None:
    taste = pool.situation.anchored
    if taste is None:
        return None
    closest, closeness = pool.cosines[row].argmax(), pool.closeness[row]
    about = int(taste.ids[closest])
    stepping_out = pool.novel[row] and pool.situation.split_by_category
    if (
        stepping_out
        and closeness >= CONNECTED
        and taste.categories[closest] != pool.items.categories[row]
    ):
        return "bridge", about
    if closeness >= CLOSE:
        return "liked" if taste.liked[closest] else "opened", about
    if (anchor := followed.get(int(pool.items.ids[row]))) is not None:
        return "followed", anchor
    if stepping_out:
        return "unfamiliar", None
    if pool.novel[row] and closeness < CONNECTED:
        return "distant", None
    return ("familiar", None) if pool.familiar[row] else None


def _general(pool: Pool, row: int, trending: bool) -> str:
    request = pool.situation.request
    holds = {
        "trending": trending,
        "popular": pool.items.popularity[row] >= CROWD,
        "recent": 0 <= request.now - pool.items.published[row] < RECENT,
    }
    return next((reason for reason in request.strategy.reasons if holds[reason]), "pick")
