"""Events as arrays."""

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.history import History
from recommender.engine.tally import Log
from recommender.store.packing import integer, layout, moment, unix_seconds
from recommender.store.state import State
from recommender.store.traits import traits_at

# Packing a column costs as much as finding the row, so the action shares the item's.
ACTION_BITS = 8
_EVENT = {
    "id": integer("id"),
    "item": integer(f"item_id << {ACTION_BITS} | type"),
    "time": moment("timestamp"),
}
HISTORY = layout(**_EVENT)
LOG = layout(**_EVENT, user=integer("user_id"))


def load_history(state: State, latest: int | None = None) -> History:
    """A user's `latest` events, or all of them. A guest has none."""
    rows = HISTORY.read(
        """FROM (SELECT id, item_id, timestamp, type FROM catalog_event
                 WHERE user_id = %(user)s::int8
                 ORDER BY timestamp DESC LIMIT %(latest)s::int8) event""",
        {"user": state.user_id, "latest": latest},
    )
    events = _oldest_first(rows)
    traits = traits_at(state.catalog_version).of(events["item"])
    arrived = slice(None) if traits.categories.min(initial=1) > 0 else traits.categories > 0
    return History(
        items=events["item"][arrived],
        times=unix_seconds(events["time"][arrived]),
        actions=events["action"][arrived],
        categories=traits.categories[arrived],
        incongruity=traits.incongruity[arrived],
    )


def load_log(latest: int) -> Log:
    """The whole site's `latest` events."""
    rows = LOG.read(
        "FROM (SELECT * FROM catalog_event ORDER BY timestamp DESC LIMIT %(latest)s::int8) event",
        {"latest": latest},
    )
    events = _oldest_first(rows)
    return Log(events["user"], events["item"], unix_seconds(events["time"]), events["action"])


def _oldest_first(rows: np.ndarray) -> dict[str, Ints]:
    """Each column by name. NumPy sorts and picks plain arrays far faster than packed rows."""
    columns = {name: rows[name][::-1].astype(np.int64) for name in rows.dtype.names or ()}
    order = np.lexsort((columns["id"], columns["time"]))
    events = {name: column[order] for name, column in columns.items() if name != "id"}
    both = events["item"]
    return events | {"item": both >> ACTION_BITS, "action": both & (2**ACTION_BITS - 1)}
