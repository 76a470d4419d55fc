from urllib.parse import urlencode

import orjson
from django.test import Client

from accounts.keys import create_personal_token, create_server_key


class Caller:
    """Sends parameters where each method takes them: in the query, or as a JSON body."""

    def __init__(self, secret=None):
        self.client = Client(headers={"Authorization": f"Bearer {secret}"} if secret else {})

    @classmethod
    def with_key(cls, **options):
        return cls(create_server_key("tests", **options))

    @classmethod
    def with_token(cls, user):
        return cls(create_personal_token(user))

    @classmethod
    def with_login(cls, user):
        caller = cls()
        caller.client.force_login(user)
        return caller

    def attempt(self, call, body=None, **given):
        method, path = call.split()
        if body is None and method in ("POST", "PUT", "PATCH"):
            body, given = given, {}
        address = f"{path}?{urlencode(given, doseq=True)}" if given else path
        data = body if isinstance(body, bytes) else b"" if body is None else orjson.dumps(body)
        return self.client.generic(method, address, data)

    def __call__(self, call, body=None, **given):
        response = self.attempt(call, body, **given)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def refusal(self, call, body=None, **given):
        response = self.attempt(call, body, **given)
        return response.status_code, response.json()["detail"]

    def walk(self, path, **given):
        """The results of every page."""
        page = self(f"GET {path}", **given)
        yield from page["results"]
        while page["next"]:
            page = self(f"GET {page['next']}")
            yield from page["results"]
