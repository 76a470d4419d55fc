"""One checked request, and the only way from it to a user."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from rest_framework.exceptions import PermissionDenied, ValidationError

from accounts.api_users import ensure_api_users, find_api_user
from accounts.keys import Caller

NOT_YOURS = "A personal token or a login acts only for its own account. Leave out `user`."


@dataclass(frozen=True, slots=True)
class Call:
    request: HttpRequest
    caller: Caller
    given: dict[str, Any]
    rows: list[object]  # of a bulk call

    def __post_init__(self) -> None:
        if self.caller.owner_id and self.given.get("user", self.user_name) != self.user_name:
            raise PermissionDenied(NOT_YOURS)

    @property
    def user_name(self) -> str | None:
        """None if a server key names nobody."""
        return self.caller.name if self.caller.owner_id else self.given.get("user")

    def find_user(self) -> int | None:
        """The user that the call must name. None if they are new, for reading creates nobody."""
        return self.caller.owner_id or find_api_user(self._required_name())

    def find_user_if_named(self) -> int | None:
        return self.find_user() if self.user_name else None

    def ensure_user(self) -> int:
        name = self._required_name()
        return self.find_user() or ensure_api_users([name])[name]

    def address(self, parameters: dict[str, Any]) -> str:
        """This call's URL, with another query."""
        query = urlencode(parameters, doseq=True)
        return f"{self.request.scheme}://{self.request.get_host()}{self.request.path}?{query}"

    def listing(self, results: list[Any], cursor: object = None) -> dict[str, Any]:
        """One page of a list. `cursor` is where the next begins, if there is one."""
        following = None if cursor is None else self.address(self.given | {"cursor": cursor})
        return {"results": results, "next": following}

    def _required_name(self) -> str:
        if self.user_name is None:
            raise ValidationError({"user": "Say which user this is for."})
        return self.user_name
