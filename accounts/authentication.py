"""Who is calling the API."""

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.keys import find_server_key


class ServerKeyAuthentication(BaseAuthentication):
    """`Authorization: Bearer KEY`. Sets `request.auth` to the key's id."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, int] | None:
        header = request.META.get("HTTP_AUTHORIZATION", "")
        scheme, _, key = header.partition(" ")
        if scheme.lower() != "bearer":
            return None
        key_id = find_server_key(key.strip())
        if key_id is None:
            raise AuthenticationFailed("This key is not known. `./run api_key NAME` makes one.")
        return AnonymousUser(), key_id

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def has_server_key(request: Request) -> bool:
    return request.auth is not None


class IsKnownCaller(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return has_server_key(request) or request.user.is_authenticated


class HasServerKey(BasePermission):
    message = "This call needs a server key."

    def has_permission(self, request: Request, view: object) -> bool:
        return has_server_key(request)
