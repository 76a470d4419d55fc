"""JSON in and out."""

from typing import IO, Any

import orjson
from rest_framework.exceptions import APIException, ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.outcome import Outcome

MAX_BODY_BYTES = 32 * 2**20
MAX_ROWS = 50_000


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"The body is over {MAX_BODY_BYTES // 2**20} MB. Send it in parts.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}") from None


class FastJSONRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=str, option=orjson.OPT_UTC_Z)


class AlwaysJSON(DefaultContentNegotiation):
    """Whatever the headers say, since `curl -d` calls its body a form."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def rows_of(request: Request) -> list[object]:
    """The body as a list of rows. One object stands for a list of one."""
    body = request.data
    rows = [body] if body and isinstance(body, dict) else body
    if not isinstance(rows, list):
        raise ParseError("The body should be a JSON list of objects.")
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"One call takes up to {MAX_ROWS:,} rows. Send them in parts.")
    return rows


def counts_response(outcome: Outcome) -> Response:
    """200, unless every row was refused."""
    counts = {
        "added": outcome.added,
        "updated": outcome.updated,
        "unchanged": outcome.unchanged,
        "skipped": len(outcome.errors),
        "errors": sorted(outcome.errors, key=lambda error: error.row),
        "warnings": outcome.warnings,
    }
    if outcome.errors and not outcome.accepted:
        return Response({"code": "invalid", "detail": "No row was accepted.", **counts}, 400)
    return Response(counts)
