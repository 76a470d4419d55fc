"""A prompt 503 while PostgreSQL is away. The API gives its own, as JSON."""

import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

log = logging.getLogger(__name__)


class DatabaseOutage(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        log.warning("The database did not answer: %s", str(error).partition("\n")[0])
        # Rendered without the request, whose user is in the database too.
        return HttpResponse(render_to_string("500.html"), status=503, headers={"Retry-After": "2"})
