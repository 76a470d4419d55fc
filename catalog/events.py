"""Storing events. The same event sent twice is stored once."""

from collections.abc import Iterable
from datetime import timedelta

from accounts import sql
from accounts.api_users import ensure_api_users
from catalog.batches import good_batches
from catalog.formats.records import EventRecord, RowError
from catalog.ingest import reserve_items
from catalog.models import Event
from catalog.outcome import Outcome

BATCH = 20_000
TYPES = {str(label): value for value, label in Event.Type.choices}
# An event with no time or id of its own repeats a like one from this long before.
REPEAT = timedelta(seconds=60)


def add_events(
    rows: Iterable[EventRecord | RowError],
    outcome: Outcome,
    owner_id: int | None = None,
    *,
    live: bool = False,
) -> None:
    """Store events for the API users that they name, or else all for `owner_id`.

    `live` watches are dropped for a reader who has paused recording.
    """
    for batch in good_batches(rows, BATCH, outcome.errors):
        keys = {event.item for event in batch}
        items, absent = _find_items(keys, owner_id)
        if unknown := keys - items.keys():
            reserve_items(unknown)
            items, absent = _find_items(keys, owner_id)
        _warn_once_an_item(batch, absent, outcome)
        names = {event.user for event in batch}
        users = dict.fromkeys(names, owner_id) if owner_id else ensure_api_users(names)
        if len(batch) == BATCH:
            # The plans that check foreign keys may date from when a scan of all users was quickest.
            sql.rows("DISCARD PLANS")
        added = _insert(batch, users, items, live)
        outcome.added += added
        outcome.unchanged += len(batch) - added


def _warn_once_an_item(events: list[EventRecord], absent: set[str], outcome: Outcome) -> None:
    for event in events:
        if event.item in absent and event.item not in outcome.awaited:
            outcome.awaited.add(event.item)
            message = f"No item has the id {event.item!r} yet. Its events are kept for it."
            outcome.warnings.append(RowError(event.row, message))


def _find_items(keys: set[str], owner_id: int | None) -> tuple[dict[str, int], set[str]]:
    """The id for each key, and the keys that have only a stand-in."""
    found = sql.rows(
        """SELECT key, id, title = '' FROM catalog_item
           WHERE key = ANY(%(keys)b::text[]) AND (owner_id IS NULL OR owner_id = %(owner)s::int8)
           ORDER BY title <> '', owner_id NULLS LAST""",
        {"keys": list(keys), "owner": owner_id},
    )
    # The last row of a key wins: a public item, else the owner's, else a stand-in.
    best = {key: (pk, is_stand_in) for key, pk, is_stand_in in found}
    absent = {key for key, (_, is_stand_in) in best.items() if is_stand_in}
    return {key: pk for key, (pk, _) in best.items()}, absent


def _insert(
    events: list[EventRecord], users: dict[str, int], items: dict[str, int], live: bool
) -> int:
    # Rows go in sorted, so that two writers of the same events cannot deadlock. `unnest` pads
    # the empty arrays of a plain import with NULL.
    plain = not any(event.id or event.page or not event.timed for event in events)
    extra = [] if plain else events
    return sql.rows(
        """WITH added AS (
               INSERT INTO catalog_event (user_id, timestamp, item_id, type, key, page)
               SELECT user_id, to_timestamp(seconds), item_id, type, key, page
               FROM unnest(%(users)s::int8[], %(times)s::float8[], %(items)s::int8[],
                           %(types)s::int8[], %(keys)b::text[], %(pages)b::text[],
                           %(timed)b::bool[]) WITH ORDINALITY
                    AS given (user_id, seconds, item_id, type, key, page, timed, place)
               WHERE (timed IS NOT false OR key IS NOT NULL OR NOT EXISTS (
                   SELECT FROM (
                       SELECT type FROM catalog_event
                       WHERE item_id = given.item_id AND user_id = given.user_id
                       AND timestamp > to_timestamp(seconds) - %(repeat)s
                       AND (type = %(watch)s) = (given.type = %(watch)s)
                       ORDER BY timestamp DESC LIMIT 1
                   ) latest WHERE latest.type = given.type))
               AND NOT (%(live)s AND type = %(watch)s AND EXISTS (
                   SELECT FROM accounts_preferences
                   WHERE user_id = given.user_id AND recording_paused OFFSET 0))
               ORDER BY user_id, seconds, place
               ON CONFLICT DO NOTHING RETURNING 1)
           SELECT count(*) FROM added""",
        {
            "users": sql.array(users[event.user] for event in events),
            "times": sql.array(event.time for event in events),
            "items": sql.array(items[event.item] for event in events),
            "types": sql.array(TYPES[event.type] for event in events),
            "keys": [event.id for event in extra],
            "pages": [event.page for event in extra],
            "timed": [event.timed for event in extra],
            "repeat": REPEAT,
            "watch": TYPES["watch"],
            "live": live,
        },
    )[0][0]
