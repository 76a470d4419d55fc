"""Every API error is `{"code", "detail"}`."""

from typing import Any

from django.db import InterfaceError, OperationalError
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from recommender.requests import BadCursor


class Unavailable(APIException):
    status_code = 503
    default_code = "unavailable"


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BadCursor):
        error = ValidationError({"cursor": str(error)})
    elif isinstance(error, OperationalError | InterfaceError):
        error = Unavailable("The database is not answering. Try again shortly.")
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        response.data = {"code": error.default_code, "detail": _sentence(error.detail)}
    return response


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(
            _sentence(part) if name == "non_field_errors" else f"{name}: {_sentence(part)}"
            for name, part in detail.items()
        )
    return " ".join(map(_sentence, detail)) if isinstance(detail, list) else str(detail)
