"""Storing events. The same event sent twice is stored once."""

from collections.abc import Iterable

from accounts import sql
from accounts.api_users import ensure_api_users
from catalog.batches import good_batches
from catalog.formats.records import EventRecord, RowError
from catalog.models import Event
from catalog.outcome import Outcome

BATCH = 20_000
TYPES = {str(label): value for value, label in Event.Type.choices}


def add_events(
    rows: Iterable[EventRecord | RowError], outcome: Outcome, owner_id: int | None = None
) -> None:
    """Store events for the API users that they name, or else all for `owner_id`."""
    for batch in good_batches(rows, BATCH, outcome.errors):
        items = _item_ids({event.item for event in batch})
        known = [event for event in batch if event.item in items]
        outcome.errors += [
            RowError(event.row, f"No item has the id {event.item!r}. Add the item first.")
            for event in batch
            if event.item not in items
        ]
        if not known:
            continue
        names = {event.user for event in known}
        users = dict.fromkeys(names, owner_id) if owner_id else ensure_api_users(names)
        added = _insert(known, users, items)
        outcome.added += added
        outcome.unchanged += len(known) - added


def _item_ids(keys: set[str]) -> dict[str, int]:
    statement = "SELECT key, id FROM catalog_item WHERE key = ANY(%(keys)b::text[])"
    return dict(sql.rows(statement, {"keys": list(keys)}))


def _insert(events: list[EventRecord], users: dict[str, int], items: dict[str, int]) -> int:
    # Rows go in sorted, so that two writers of the same events cannot deadlock.
    return sql.rows(
        """WITH added AS (
               INSERT INTO catalog_event (user_id, timestamp, item_id, type)
               SELECT user_id, to_timestamp(seconds), item_id, type
               FROM unnest(%(users)s::int8[], %(times)s::float8[], %(items)s::int8[],
                           %(types)s::int8[]) WITH ORDINALITY
                    AS given (user_id, seconds, item_id, type, place)
               ORDER BY user_id, seconds, place
               ON CONFLICT DO NOTHING RETURNING 1)
           SELECT count(*) FROM added""",
        {
            "users": sql.array(users[event.user] for event in events),
            "times": sql.array(event.time for event in events),
            "items": sql.array(items[event.item] for event in events),
            "types": sql.array(TYPES[event.type] for event in events),
        },
    )[0][0]
