"""Items and events as CSV files."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, StreamingHttpResponse

from accounts.models import User
from catalog.uploads import exports

EXPORTS = {"items": exports.export_items, "events": exports.export_events}
TO_EXPORT = {
    "items": ["catalog.view_item", "catalog.change_item"],
    "events": ["catalog.view_event", "catalog.change_event"],
}


def exportable(request: HttpRequest) -> list[str]:
    """As elsewhere in the admin, one who may change a thing may see it."""
    user = cast(User, request.user)
    return [kind for kind, enough in TO_EXPORT.items() if any(map(user.has_perm, enough))]


def export_view(request: HttpRequest, kind: str) -> Any:
    if kind not in exportable(request):
        raise PermissionDenied
    return download(kind, EXPORTS[kind]())


def download(name: str, pieces: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chain(["\ufeff"], pieces),  # without this mark, Excel does not read a file as UTF-8
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )
