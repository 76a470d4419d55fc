"""Sending a YouTube history. A worker imports it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zoneinfo import available_timezones

from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework import serializers as s
from rest_framework.exceptions import Throttled, ValidationError

from accounts.models import User
from catalog.formats.records import FormatError
from catalog.models.uploads import Upload
from catalog.uploads import limits, storage
from recommender.api import fields, shapes, wire
from recommender.api.calls import Call
from recommender.api.endpoint import HEAVY, Endpoint, Operation
from recommender.api.errors import TooLarge, Unavailable

HOUR = 3600
LISTED = 20
_zones = cache(available_timezones)


def _check_zone(name: str) -> None:
    if name not in _zones():
        raise ValidationError("Use a name such as Europe/Berlin.")


SENDING = fields.WHO | {
    "timezone": s.CharField(
        required=False,
        validators=[_check_zone],
        help_text="Where the export was made, such as Europe/Berlin. Only some HTML files need it.",
    )
}


class Import(s.Serializer):
    id = s.IntegerField()
    state = s.ChoiceField(
        Upload.State.values, help_text="If `waiting`, send the file again with `timezone`."
    )
    problem = shapes.text("Why it stopped, or read only a part of the file.")
    rows_done = s.IntegerField(help_text="While it is `importing`.")
    rows_in_all = s.IntegerField()
    added = s.IntegerField(help_text="Watches, once it is done.")
    unchanged = s.IntegerField()
    skipped = s.DictField(child=s.IntegerField(), help_text="Rows, by the reason.")
    uploaded_at = s.DateTimeField()


class TakeoutView(Endpoint):
    tag = "events"

    @Operation(
        "listImports", "See how imports stand", fields.WHO, shapes.listing("Imports", Import)
    )
    def get(self, call: Call) -> dict[str, Any]:
        """The user's latest 20, newest first."""
        return call.listing([_import_json(u) for u in _of(call.find_user())[:LISTED]])

    @Operation(
        "sendTakeout",
        "Import a Google Takeout file",
        SENDING,
        Import,
        status=202,
        file=True,
        cost=HEAVY,
    )
    def post(self, call: Call) -> dict[str, Any]:
        """The body is the zip, or the watch history in it as HTML or JSON.

        Videos that the catalog lacks shape this user's feed, and are shown to nobody else.
        """
        user_id = call.ensure_user()
        _admit(call.request, user_id)
        zone = call.given.get("timezone", "")
        try:
            with _file_of(call.request) as file:
                upload = storage.start_history(user_id, file, "Sent through the API", zone)
        except FormatError as error:
            raise ValidationError(str(error)) from None
        return _import_json(upload)

    @Operation("cancelImports", "Stop a user's unfinished imports", fields.WHO)
    def delete(self, call: Call) -> None:
        """Watches that are stored already stay."""
        _of(call.find_user()).filter(state__in=[*Upload.BUSY, Upload.State.WAITING]).delete()


def _of(user_id: int | None) -> QuerySet[Upload]:
    return Upload.objects.filter(user=user_id or 0, kind=Upload.Kind.HISTORY).order_by("-pk")


def _admit(request: HttpRequest, user_id: int) -> None:
    request.user = User(pk=user_id)  # uploads are counted by whose they are
    try:
        limits.admit(request, Upload.Kind.HISTORY)
    except limits.Refused as refusal:
        if refusal.status == Throttled.status_code:
            raise Throttled(HOUR, str(refusal)) from None
        raise (TooLarge if refusal.status == 413 else Unavailable)(str(refusal)) from None


@contextmanager
def _file_of(request: HttpRequest) -> Iterator[IO[bytes]]:
    """The body, or the one file of a form. On disk, because a zip is read from its end."""
    if request.content_type == "multipart/form-data":
        if request.POST or len(request.FILES) != 1:
            raise FormatError(
                "A form needs a Content-Length and one file. Parameters go in the query."
            )
        [name] = request.FILES
        yield cast(IO[bytes], request.FILES[name])
        return
    stream = wire.stream_of(request)
    with TemporaryFile() as file:
        while piece := stream.read(wire.MB):
            file.write(piece)
            if file.tell() > limits.MAX_EXPORT:
                raise TooLarge(f"The file is over {limits.MAX_EXPORT // 10**6:,} MB.")
        if not file.tell():
            raise FormatError("The body is empty. It should be the file.")
        file.seek(0)
        yield file


def _import_json(upload: Upload) -> dict[str, Any]:
    report = upload.report
    return {
        **{name: getattr(upload, name) for name in ("id", "state", "rows_done", "rows_in_all")},
        "problem": upload.problem or report.get("damage") or "",
        "added": report.get("added", 0),
        "unchanged": report.get("unchanged", 0),
        "skipped": dict(report.get("skipped", ())),
        "uploaded_at": upload.uploaded_at,
    }
