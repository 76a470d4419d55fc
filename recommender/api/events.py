import time
from collections.abc import Iterable, Iterator

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api_users import find_api_user
from catalog.events import add_events
from catalog.formats.events import parse_events
from catalog.formats.records import EventRecord, RowError
from catalog.models import Event
from catalog.outcome import Outcome
from recommender.api.parameters import USER, checked, owner_id
from recommender.api.wire import counts_response, rows_of

PARAMETERS: dict[str, serializers.Field] = {
    "user": USER,
    "page_size": serializers.IntegerField(min_value=1, max_value=1000),
}


class NewestFirst(CursorPagination):
    ordering = ("-timestamp", "-id")
    page_size = 100
    offset_cutoff = 2**31  # a backfill may give any number of events one timestamp


class EventsView(APIView):
    def get(self, request: Request) -> Response:
        given = checked(request, PARAMETERS)
        owner = owner_id(request, given.get("user"))
        if not owner and "user" not in given:
            raise ValidationError({"user": "Say whose events you want."})
        name = str(request.user) if owner else given["user"]
        events = Event.objects.filter(user=owner or find_api_user(name) or 0)
        pages = NewestFirst()
        pages.page_size = given.get("page_size", pages.page_size)
        page = pages.paginate_queryset(events.values("timestamp", "type", "item__key"), request)
        results = [
            {
                "user": name,
                "item": event["item__key"],
                "type": Event.Type(event["type"]).label,
                "timestamp": event["timestamp"],
            }
            for event in page or ()
        ]
        return Response({"results": results, "next": pages.get_next_link()})

    def post(self, request: Request) -> Response:
        owner, outcome = owner_id(request), Outcome()
        name = str(request.user) if owner else None
        rows = parse_events(rows_of(request), time.time(), default_user=name)
        add_events(_only_of(name, rows) if name else rows, outcome, owner, live=True)
        return counts_response(outcome)


def _only_of(name: str, rows: Iterable[EventRecord | RowError]) -> Iterator[EventRecord | RowError]:
    for row in rows:
        if isinstance(row, EventRecord) and row.user != name:
            yield RowError(row.row, "A login acts only for its own account. Leave out `user`.")
        else:
            yield row
