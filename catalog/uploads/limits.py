"""Refusing an upload before its body is read."""

import time

from django.core.cache import cache
from django.db.models import Sum
from django.http import HttpRequest

from catalog.models.uploads import Upload

MAX_TABLE = 500 * 10**6  # bytes
MAX_EXPORT = 2200 * 10**6  # Takeout cuts its zips at 2 GB
MAX_UNFINISHED = 10 * 10**9  # of all uploads together
PER_HOUR = {"history": 10, "items": 60, "events": 60}


class Refused(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def admit(request: HttpRequest, kind: str) -> None:
    """Counts an upload, or raises Refused. The CSRF check reads the body, so it comes later."""
    length = request.META.get("CONTENT_LENGTH", "")
    limit = MAX_EXPORT if kind == Upload.Kind.HISTORY else MAX_TABLE
    if length.isdecimal() and int(length) > limit:
        raise Refused(f"The file is too large. The limit is {limit // 10**6:,} MB.", 413)
    key = f"uploads:{kind}:{request.user.pk}:{time.time() // 3600}"
    if (count := cache.get(key, 0)) >= PER_HOUR[kind]:
        raise Refused(f"The limit is {PER_HOUR[kind]} uploads an hour. Try again later.", 429)
    cache.set(key, count + 1, 3600)
    unfinished = Upload.objects.filter(state__in=[*Upload.BUSY, Upload.State.WAITING])
    if unfinished.aggregate(size=Sum("size", default=0))["size"] > MAX_UNFINISHED:
        raise Refused("Too many files are waiting to be imported. Try again later.", 503)
