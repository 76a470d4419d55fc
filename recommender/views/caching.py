from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse


def personal(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Keep a page out of every cache, so that Back shows likes and removals as they stand."""

    @wraps(view)
    def uncached(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        response["Cache-Control"] = "private, no-store"
        return response

    return uncached
