"""Checking a query string."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request

from accounts.authentication import has_server_key

USER = serializers.CharField(max_length=255)


def checked(request: Request, fields: dict[str, serializers.Field]) -> dict[str, Any]:
    """The parameters that were given. A Serializer would copy its fields for every request."""
    values = {}
    for name, field in fields.items():
        text = request.query_params.get(name)
        # Empty means absent, but an empty `user` is a caller's bug and must not pass for a guest.
        if text is None or (not text and field is not USER):
            continue
        try:
            values[name] = field.run_validation(text)
        except ValidationError as error:
            raise ValidationError({name: error.detail}) from None
    return values


def owner_id(request: Request, named: str | None = None) -> int | None:
    """The one user that this caller acts for, or None if it may act for any API user."""
    if has_server_key(request):
        return None
    if named not in (None, str(request.user)):
        raise PermissionDenied("A login acts only for its own account. Leave out `user`.")
    return request.user.pk
