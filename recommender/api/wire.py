"""Reading JSON bodies, and answering bulk calls."""

from typing import Any

import orjson
from django.http import HttpRequest
from rest_framework.exceptions import ParseError
from rest_framework.response import Response

from catalog.outcome import Outcome
from recommender.api.errors import TooLarge

MB = 2**20
MAX_BODY_BYTES = 4 * MB
MAX_BULK_BYTES = 32 * MB  # for a server key's rows and texts
MAX_ROWS = 50_000
# Decoded, a body of tiny values takes many times its size.
MAX_VALUES = 2_000_000


def stream_of(request: HttpRequest) -> Any:
    """Django itself reads nothing of a body that comes in chunks."""
    return request.META["wsgi.input"] if "HTTP_TRANSFER_ENCODING" in request.META else request


def json_of(request: HttpRequest, limit: int) -> Any:
    """The body, whatever its Content-Type, since `curl -d` calls it a form."""
    length = request.META.get("CONTENT_LENGTH") or ""
    too_large = TooLarge(f"The body is over {limit // MB} MB. Send it in parts.")
    if length.isdecimal() and int(length) > limit:
        raise too_large
    body = stream_of(request).read(limit + 1)
    if len(body) > limit:
        raise too_large
    if sum(map(body.count, b",[{")) > MAX_VALUES:
        raise TooLarge(f"The body has over {MAX_VALUES:,} commas and brackets. Send it in parts.")
    if not body:
        raise ParseError("This call needs a JSON body.")
    try:
        return orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise ParseError(f"The body is not valid JSON: {error}") from None


def rows_of(body: object) -> list[object]:
    """One object stands for a list of one."""
    rows = [body] if body and isinstance(body, dict) else body
    if not isinstance(rows, list):
        raise ParseError("The body should be a JSON list of objects.")
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"One call takes up to {MAX_ROWS:,} rows. Send them in parts.")
    return rows


def counts_response(outcome: Outcome) -> Response:
    """200, unless every row was refused."""
    errors = sorted(outcome.errors, key=lambda error: error.row)
    counts = {
        "added": outcome.added,
        "updated": outcome.updated,
        "unchanged": outcome.unchanged,
        "skipped": len(errors),
        "errors": errors,
        "warnings": outcome.warnings,
    }
    if errors and not outcome.accepted:
        detail = f"No row was accepted. Row {errors[0].row}: {errors[0].message}"
        return Response({"code": "invalid", "detail": detail, **counts}, 400)
    return Response(counts)
