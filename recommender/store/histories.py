"""Events as arrays."""

import numpy as np

from recommender.engine.history import History
from recommender.engine.tally import Log
from recommender.store.packing import integer, layout, seconds
from recommender.store.traits import traits_of

_EVENT = {
    "id": integer("event.id"),
    "item": integer("item_id"),
    "time": seconds("timestamp"),
    "action": integer("type"),
}
HISTORY = layout(**_EVENT)
LOG = layout(**_EVENT, user=integer("user_id"))


def load_history(user_id: int | None, latest: int | None = None) -> History:
    """A user's `latest` events, or all of them. A guest has none."""
    rows = HISTORY.read(
        """FROM (SELECT * FROM catalog_event WHERE user_id = %(user)s::int8
                 ORDER BY timestamp DESC LIMIT %(latest)s::int8) event""",
        {"user": user_id, "latest": latest},
    )
    rows = _oldest_first(rows)
    traits = traits_of(rows["item"].astype(np.int64))
    arrived = traits["category"] > 0
    rows, traits = rows[arrived], traits[arrived]
    return History(
        items=rows["item"].astype(np.int64),
        times=rows["time"].astype(np.float64),
        actions=rows["action"].astype(np.int64),
        categories=traits["category"].astype(np.int64),
        incongruity=traits["incongruity"].astype(np.float64),
    )


def load_log(latest: int) -> Log:
    """The whole site's `latest` events."""
    rows = LOG.read(
        "FROM (SELECT * FROM catalog_event ORDER BY timestamp DESC LIMIT %(latest)s::int8) event",
        {"latest": latest},
    )
    rows = _oldest_first(rows)
    return Log(
        users=rows["user"].astype(np.int64),
        items=rows["item"].astype(np.int64),
        times=rows["time"].astype(np.float64),
        actions=rows["action"].astype(np.int64),
    )


def _oldest_first(rows: np.ndarray) -> np.ndarray:
    return rows[np.lexsort((rows["id"], rows["time"]))]
