"""Every API error is `{"code", "detail"}`."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from psycopg.errors import ForeignKeyViolation
from rest_framework.exceptions import APIException, NotAuthenticated, ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from accounts.security import View
from recommender.requests import BadCursor

OUTSIDE_VIEWS = {
    400: ("invalid", "The request is malformed, or names a host other than SEMFEED_URL's."),
    404: ("not_found", "No call has this path. Paths have no trailing slash; see /api/docs."),
    405: ("method_not_allowed", "This path takes GET."),
    500: ("server_error", "The server failed. Its log has the cause."),
}


class Unavailable(APIException):
    status_code = 503
    default_code = "unavailable"


class Conflict(APIException):
    status_code = 409
    default_code = "conflict"


class NotEmbedded(Conflict):
    default_code = "not_embedded"


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BadCursor):
        error = ValidationError({"cursor": str(error)})
    elif isinstance(error, NotAuthenticated):
        error.detail = "Send the header `Authorization: Bearer KEY`."  # type: ignore[assignment]
    elif isinstance(error, MultiPartParserError | SuspiciousOperation):
        error = ParseError(f"The request cannot be read: {error}")
    elif isinstance(error, OperationalError | InterfaceError):
        error = Unavailable("The database is not answering. Try again shortly.")
    elif isinstance(error, IntegrityError) and isinstance(error.__cause__, ForeignKeyViolation):
        error = Conflict("The user or item was deleted during this call. Send it again.")
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        response.data = {"code": error.default_code, "detail": _sentence(error.detail)}
    return response


def json_errors(get_response: View) -> View:
    """Gives the same shape to what Django would answer with an HTML page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if status < 400 or isinstance(response, Response):
            return response
        if not f"{request.path_info}/".startswith("/api/"):
            return response
        code, detail = OUTSIDE_VIEWS.get(status, ("error", response.reason_phrase))
        # Changed in place, so that it keeps its headers and is not logged a second time.
        response.content = JsonResponse({"code": code, "detail": detail}).content
        response["Content-Type"] = "application/json"
        response["Content-Length"] = len(response.content)
        return response

    return middleware


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_sentence(part)}" for name, part in detail.items())
    return " ".join(map(_sentence, detail)) if isinstance(detail, list) else str(detail)
