"""The calls other than the feed, over HTTP, beside the floor."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from urllib.parse import urlencode

from accounts.api_users import ensure_api_users
from benchmarks import html
from benchmarks.pages import set_up_floor
from benchmarks.site import fill
from benchmarks.site.server import Client
from benchmarks.timing import Comparison, race

ROUNDS = 20


def compare(client: Client, readers: dict[int, list[str]]) -> Iterator[Comparison]:
    set_up_floor()
    for events, (user, *_) in readers.items():
        for work, call in _calls(client, user).items():
            seconds = race(call, partial(client.call, "/floor"), ROUNDS)
            yield Comparison(f"{work}, {events:,} events", "the floor", *seconds, target=0)


def _calls(client: Client, user: str) -> dict[str, Callable[[], object]]:
    items = cycle(fill.real_items().order_by("shuffle")[:300])
    _, cookie = html.twin_of(ensure_api_users([user])[user])

    def get(path: str, **query: str) -> object:
        return client.call(f"/api/{path}?{urlencode({'user': user, **query})}")

    return {
        "send an event": lambda: client.call(
            "/api/events", [{"user": user, "item": next(items).key}]
        ),
        "list events": lambda: get("events"),
        "search": lambda: get("search", q=max(next(items).title.split(), key=len)),
        "similar items": lambda: get("similar", item=next(items).key),
        "user's state": lambda: get("user"),
        "history page": lambda: html.get(client, "/history", {"Cookie": cookie}),
        "insights page": lambda: html.get(client, "/insights", {"Cookie": cookie}),
    }
