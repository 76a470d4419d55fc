"""Each call is declared once. Its permissions, its checks and its schema all follow from that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, cast

from django.http import HttpResponseBase
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.keys import Caller
from recommender.api import limits, wire
from recommender.api.calls import Call
from recommender.api.parameters import Fields, checked, from_body, from_query

BODY_METHODS = ("POST", "PUT", "PATCH")
HEAVY = 100  # what a call that moves a whole history counts for
REFUSALS = {
    "keys": "This call needs a server key.",
    "logins": "This call needs a browser login.",
    "accounts": "This call needs a personal token or a browser login.",
}
KINDS = {
    "all": ("key", "token", "login"),
    "keys": ("key",),
    "accounts": ("token", "login"),
    "logins": ("login",),
}


@dataclass(frozen=True)
class Operation:
    """Decorates a method that takes a Call, and returns the answer's body or None for 204."""

    name: str
    summary: str
    takes: Fields = field(default_factory=dict)  # in the query, or in a JSON body
    gives: Any = None  # a serializer that describes the answer
    status: int = 200
    exactly_one: tuple[str, ...] = ()  # of these parameters must be given
    rows: Any = None  # a serializer that describes a row, if the body is a list of them
    file: bool = False  # the body is a file
    callers: Literal["all", "keys", "accounts", "logins"] = "all"
    only_reads: bool = False  # though it is no GET
    cost: int = 1

    def __call__(self, handler: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
        @wraps(handler)
        def method(view: APIView, request: Request, **path: str) -> HttpResponseBase:
            answer = handler(view, self._admit(request), **path)
            if isinstance(answer, HttpResponseBase):
                return answer
            return Response(answer, 204 if answer is None else self.status)

        method.operation = self  # type: ignore[attr-defined]
        return method

    def _admit(self, request: Request) -> Call:
        caller, plain = cast(Caller, request.auth), request._request
        limits.spend(caller, self.cost)
        if caller.kind not in KINDS[self.callers]:
            raise PermissionDenied(REFUSALS[self.callers])
        if caller.read_only and plain.method != "GET" and not self.only_reads:
            raise PermissionDenied("This key is read-only.")
        given, rows = from_query(plain, self.takes), []
        if plain.method in BODY_METHODS and (self.takes or self.rows) and not self.file:
            is_bulk = caller.kind == "key" and (self.rows or self.callers == "keys")
            body = wire.json_of(plain, wire.MAX_BULK_BYTES if is_bulk else wire.MAX_BODY_BYTES)
            if self.rows:
                rows = wire.rows_of(body)
            elif twice := given.keys() & from_body(body, self.takes).keys():
                raise ValidationError({min(twice): "Give it in the query or the body, not both."})
            else:
                given |= body
        if self.exactly_one and len(given.keys() & self.exactly_one) != 1:
            raise ValidationError(f"Give either {' or '.join(self.exactly_one)}.")
        return Call(plain, caller, checked(given, self.takes), rows)


class Endpoint(APIView):
    tag: str  # its section of the reference
    http_method_names = ["get", "post", "put", "patch", "delete"]

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "private, no-store"}
