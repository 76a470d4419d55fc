"""Feed pages over HTTP, beside the stock recipe."""

import statistics
import time
from collections import defaultdict
from typing import Any

import orjson

from accounts.api_users import ensure_api_users
from benchmarks.site.server import Client
from benchmarks.timing import Comparison
from recommender import cache, refits

ROUNDS = 100
STOCK = "the stock recipe"


def set_up_floor() -> None:
    cache.client().set("floor", orjson.dumps({"results": [{"text": "x" * 400}] * 10}))


def compare(client: Client, readers: list[str], label: str) -> list[Comparison]:
    """Each round is a click, the page after it, a refit, and the page that the refit cached."""
    set_up_floor()
    user_ids = ensure_api_users(readers)
    laps: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, path: str) -> Any:
        started = time.perf_counter()
        answer = client.call(path)
        laps[name].append(time.perf_counter() - started)
        assert len(answer["results"]) == 10
        return answer

    pages = {reader: client.call(f"/api/feed?user={reader}") for reader in readers}
    for number in range(ROUNDS):
        reader = readers[number % len(readers)]
        client.call("/api/events", [{"user": reader, "item": pages[reader]["results"][0]["id"]}])
        page = timed("click", f"/api/feed?user={reader}")
        refits.refit(user_ids[reader])
        timed("stock", f"/stock?user={reader}")
        pages[reader] = timed("cached", page["next"][page["next"].index("/api/") :])
        timed("floor", "/floor")

    median = {name: statistics.median(seconds) for name, seconds in laps.items()}
    return [
        Comparison(f"cached page, {label}", STOCK, median["cached"], median["stock"], 5),
        Comparison(f"cached page, {label}", "the floor", median["cached"], median["floor"], 1 / 3),
        Comparison(f"page after a click, {label}", STOCK, median["click"], median["stock"], 1),
    ]
