"""Who is calling the API. Both ways in leave a Caller in `request.auth`."""

from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.keys import Caller, find_caller


class BearerAuthentication(BaseAuthentication):
    """`Authorization: Bearer KEY`, with a server key or a personal token."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Caller] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        caller = find_caller(secret.strip())
        if caller is None:
            raise AuthenticationFailed(
                "This key is unknown or revoked. `./run api_key NAME` makes a new one."
            )
        return AnonymousUser(), caller

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class LoginAuthentication(SessionAuthentication):
    """A site account's browser session. A guest's session is not one."""

    def authenticate(self, request: Request) -> tuple[Any, Caller] | None:
        user: Any = request._request.user
        if not (user.is_active and user.email):
            return None
        # Django's own request, so that looking for the CSRF field leaves a JSON body unread.
        self.enforce_csrf(cast(Request, request._request))
        return user, Caller("login", user.pk, user.email)


class IsKnownCaller(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return request.auth is not None
