"""`/metrics`, for Prometheus. It does not exist until the operator sets a token."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import cast

import redis
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from accounts import sql
from recommender import cache
from semfeed import timings

GAUGES = {
    "items_served": ("Items that can be served", "count(*) FROM catalog_item WHERE servable"),
    "items_waiting": (
        "Items waiting to be embedded",
        "count(*) FROM catalog_item WHERE needs_embedding",
    ),
    "refits_waiting": (
        "Users waiting for a refit",
        "count(*) FROM recommender_profile WHERE refit_due_at IS NOT NULL",
    ),
    "refit_delay_seconds": (
        "How long the longest-waiting refit has been due",
        "greatest(date_part('epoch', now() - min(refit_due_at)), 0) FROM recommender_profile "
        "WHERE refit_due_at IS NOT NULL",
    ),
    "sources_failing": (
        "Sources whose last fetch failed",
        "count(*) FROM catalog_source WHERE last_error <> ''",
    ),
    "database_bytes": ("Size of the database", "pg_database_size(current_database())"),
}


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        for name, (meaning, query) in GAUGES.items():
            yield GaugeMetricFamily(f"semfeed_{name}", meaning, sql.rows(f"SELECT {query}")[0][0])
        try:
            counts = cast(dict[bytes, bytes], cache.client().hgetall(timings.KEY))
        except redis.RedisError:
            counts = None
        yield GaugeMetricFamily("semfeed_redis_up", "Whether Redis answers", counts is not None)
        yield _request_times(counts or {})


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(SiteCollector()), CONTENT_TYPE_LATEST)


def _request_times(counts: dict[bytes, bytes]) -> Metric:
    series: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        status, bucket, route = name.decode().split(" ", 2)
        series[route, status][bucket] = int(count)
    family = HistogramMetricFamily(
        "semfeed_request_seconds",
        "Time to answer, in all web processes",
        labels=["route", "status"],
    )
    bounds = [*map(str, timings.BUCKETS), "+Inf"]
    for labels, seen in sorted(series.items()):
        totals = accumulate(seen[str(bucket)] for bucket in range(len(bounds)))
        family.add_metric(labels, list(zip(bounds, totals, strict=True)), seen["sum"] / 1e6)
    return family
