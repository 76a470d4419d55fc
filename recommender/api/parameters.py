"""Checking what a call was given. A Serializer would copy its fields for every request."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs

from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError

from catalog.formats.values import shown
from recommender.api.fields import Id

Fields = Mapping[str, serializers.Field]

# The fields would also take "5" for 5, which suits only a query string.
JSON_TYPES: list[tuple[Any, tuple[type, ...], str]] = [
    (Id, (str, int), "text or a whole number"),
    (serializers.CharField, (str,), "text"),
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField | serializers.FloatField, (int, float), "a number"),
    (serializers.ListField, (list,), "a list"),
]


def from_query(request: HttpRequest, fields: Fields) -> dict[str, Any]:
    """A GET may carry parameters of its own. Elsewhere a misspelt one could do harm."""
    try:
        text = request.META.get("QUERY_STRING", "").encode("latin-1").decode()
        query = parse_qs(text, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise ParseError("The query string is not UTF-8.") from None
    if request.method != "GET":
        _refuse_unknown(query, fields)
    given: dict[str, Any] = {}
    for name, texts in query.items():
        field = fields.get(name)
        if field is None or (not any(texts) and may_be_empty(request.method, name)):
            continue
        if isinstance(field, serializers.ListField):
            given[name] = texts
        elif len(set(texts)) > 1:
            raise ValidationError({name: "Give it only once."})
        else:
            given[name] = texts[0]
    return given


def may_be_empty(method: str | None, name: str) -> bool:
    """Empty means absent. But an empty id is a caller's bug, and must not pass for a guest."""
    return method == "GET" and name not in ("user", "item", "id", "q")


def from_body(body: object, fields: Fields) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise ParseError("The body should be a JSON object.")
    _refuse_unknown(body, fields)
    for name, value in body.items():
        _check_type(name, value, fields[name])
    return body


def checked(given: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """The values that were given, and the defaults of the rest."""
    values = {}
    for name, field in fields.items():
        if name in given:
            try:
                values[name] = field.run_validation(given[name])
            except ValidationError as error:
                raise ValidationError({name: _first(error.detail)}) from None
        elif field.required:
            raise ValidationError({name: "This is required."})
        elif field.default is not serializers.empty:
            values[name] = field.default
    return values


def _refuse_unknown(given: Mapping[str, Any], fields: Fields) -> None:
    if unknown := [name for name in given if name not in fields]:
        known = ", ".join(fields) or "none"
        raise ValidationError(f"{shown(unknown[0])} is no parameter of this call. It has {known}.")


def _check_type(name: str, value: Any, field: serializers.Field) -> None:
    for kind, types, wanted in JSON_TYPES:
        if isinstance(field, kind):
            if value is not None and type(value) not in types:
                raise ValidationError({name: f"Expected {wanted}, not {shown(value)}."})
            break
    if isinstance(field, serializers.ListField) and value:
        for element in value[: field.max_length]:
            _check_type(name, element, field.child)


def _first(detail: Any) -> Any:
    """Of a list's faults, the first and its place."""
    if not isinstance(detail, dict):
        return detail
    place, fault = next(iter(detail.items()))
    return {f"value {place}": fault}
