"""The OpenAPI schema, and the page that shows it."""

from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

# Swagger UI's stylesheet draws its icons from data: addresses.
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_generated(), content_type="application/json")


@csrf_exempt
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    response = render(request, "api/docs.html")
    response["Content-Security-Policy"] = POLICY
    return response


@cache
def _generated() -> bytes:
    from drf_spectacular.generators import SchemaGenerator

    return orjson.dumps(SchemaGenerator().get_schema(public=True), default=str)
