"""How long requests take. Each process adds its counts to Redis, so any one can report them all."""

import bisect
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import redis
from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from recommender import cache

KEY = "metrics:requests"
BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)  # seconds
FLUSH_SECONDS = 5


class RequestTimer:
    """Counts under "STATUS BUCKET ROUTE", and adds up microseconds under "STATUS sum ROUTE"."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if not settings.METRICS_TOKEN:
            raise MiddlewareNotUsed
        self._get_response = get_response
        self._counts: Counter[str] = Counter()
        self._turn = threading.Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = self._get_response(request)
        seconds, status = time.perf_counter() - started, response.status_code
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        with self._turn:
            if not self._counts:
                timer = threading.Timer(FLUSH_SECONDS, self._flush)
                timer.daemon = True
                timer.start()
            self._counts[f"{status} {bisect.bisect_left(BUCKETS, seconds)} {route}"] += 1
            self._counts[f"{status} sum {route}"] += round(seconds * 1e6)
        return response

    def _flush(self) -> None:
        with self._turn:
            counts, self._counts = self._counts, Counter()
        with suppress(redis.RedisError), cache.client().pipeline() as together:
            for name, count in counts.items():
                together.hincrby(KEY, name, count)
            together.execute()
