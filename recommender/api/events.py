import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from catalog.events import TYPES, add_events
from catalog.formats.events import parse_events
from catalog.formats.records import EventRecord, RowError
from catalog.formats.values import shown
from catalog.models import Event
from catalog.outcome import Outcome
from recommender import feedback
from recommender.api import fields, limits, shapes
from recommender.api.calls import NOT_YOURS, Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.lookups import known_to
from recommender.api.wire import counts_response

EPOCH = datetime.fromtimestamp(0, UTC)
MICROSECOND = timedelta(microseconds=1)
ROWS_PER_CALL = 100  # against an account's rate limit

FILTERS: fields.Fields = {
    "item": fields.Id(required=False, help_text="Only events of this item."),
    "type": fields.one_of(TYPES, "Only events of this type."),
    "timestamp": s.DateTimeField(required=False, help_text="Only events at exactly this time."),
    "id": fields.Id(required=False, help_text="Only the event that was sent with this id."),
}
LOOKUPS = {"item": "item__key", "id": "key"}
LISTING: fields.Fields = {
    "user": fields.USER,
    **FILTERS,
    "page_size": fields.page_size(100, 1000),
    "cursor": fields.cursor(r"(-[0-9]{1,16}|[0-9]{1,17})\.[0-9]{1,15}"),
}
RECORDING: fields.Fields = {"user": fields.OPTIONAL_USER}
FORGETTING: fields.Fields = {
    "user": fields.USER,
    **FILTERS,
    "all": fields.flag("Needed if there is no filter."),
}


class NewEvent(s.Serializer):
    user = fields.OPTIONAL_USER
    item = fields.ITEM
    type = fields.one_of(TYPES, "`watch` if left out.")
    timestamp = s.DateTimeField(required=False, help_text="Or Unix seconds. Now if left out.")
    id = fields.Id(required=False, help_text="Your own. An id sent again is not counted again.")
    page = s.CharField(
        required=False, max_length=40, help_text="The `cursor` of the page that showed the item."
    )


class StoredEvent(s.Serializer):
    user = s.CharField()
    item = s.CharField()
    title = shapes.text("The item's. Empty until the item arrives.")
    type = s.ChoiceField(list(TYPES))
    timestamp = s.DateTimeField()
    id = s.CharField(allow_null=True)
    page = s.CharField(allow_null=True)


class EventsView(Endpoint):
    tag = "events"

    @Operation("listEvents", "List a user's events", LISTING, shapes.listing("Events", StoredEvent))
    def get(self, call: Call) -> dict[str, Any]:
        """Newest first."""
        events = _matching(call, call.find_user()).order_by("-timestamp", "-id")
        if cursor := call.given.get("cursor"):
            microseconds, pk = map(int, cursor.split("."))
            last = EPOCH + microseconds * MICROSECOND
            events = events.filter(timestamp__lte=last).exclude(timestamp=last, pk__gte=pk)
        size = call.given["page_size"]
        columns = ("pk", "timestamp", "item__key", "item__title", "type", "key", "page")
        found = list(events.values_list(*columns)[: size + 1])
        results = [
            {"user": call.user_name, "item": item, "title": title, "type": Event.Type(kind).label}
            | {"timestamp": timestamp, "id": key, "page": page}
            for _, timestamp, item, title, kind, key, page in found[:size]
        ]
        if len(found) <= size:
            return call.listing(results)
        pk, timestamp, *_ = found[size - 1]
        return call.listing(results, f"{(timestamp - EPOCH) // MICROSECOND}.{pk}")

    @Operation("addEvents", "Record events", RECORDING, shapes.Counts, rows=NewEvent)
    def post(self, call: Call) -> Response:
        """As they happen, or a whole history. A bad row is skipped and the rest are kept.

        An event sent again is stored once. One whose item has not arrived yet is kept for it.
        `user` in the query stands for rows that name none.
        """
        owner, outcome = call.caller.owner_id, Outcome()
        if owner and len(call.rows) >= ROWS_PER_CALL:
            limits.spend(call.caller, len(call.rows) // ROWS_PER_CALL)
        rows = parse_events(call.rows, time.time(), default_user=call.user_name)
        add_events(_allowed(call, list(rows)) if owner else rows, outcome, owner, live=True)
        return counts_response(outcome)

    @Operation("forgetEvents", "Remove events from a history", FORGETTING, shapes.Deleted)
    def delete(self, call: Call) -> dict[str, int]:
        """The user's model forgets them too. Clearing a history also stops its imports."""
        filtered = not call.given.keys().isdisjoint(FILTERS)
        if not (filtered or call.given.get("all")):
            raise ValidationError({"all": "Give a filter, or all=true to clear the history."})
        if not (user_id := call.find_user()):
            return {"deleted": 0}
        if filtered:
            return {"deleted": feedback.forget(user_id, _matching(call, user_id))}
        return {"deleted": feedback.forget_all(user_id)}


def _matching(call: Call, user_id: int | None) -> QuerySet[Event]:
    wanted = {LOOKUPS.get(name, name): v for name, v in call.given.items() if name in FILTERS}
    if "type" in wanted:
        wanted["type"] = TYPES[wanted["type"]]
    return Event.objects.filter(user=user_id or 0, **wanted)


def _allowed(call: Call, rows: list[EventRecord | RowError]) -> Iterator[EventRecord | RowError]:
    """An account speaks only for itself, and cannot reserve ids in the catalog."""
    keys = {row.item for row in rows if isinstance(row, EventRecord)}
    items = known_to(call, call.caller.owner_id).filter(key__in=keys)
    known = set(items.values_list("key", flat=True))
    for row in rows:
        if isinstance(row, EventRecord) and row.user != call.user_name:
            yield RowError(row.row, NOT_YOURS)
        elif isinstance(row, EventRecord) and row.item not in known:
            yield RowError(row.row, f"No item has the id {shown(row.item)}.")
        else:
            yield row
