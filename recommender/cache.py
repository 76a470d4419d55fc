"""Coming pages, in Redis. Losing them costs time and nothing else."""

import hashlib
import logging
import struct
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import cast

import orjson
import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

from recommender.arms import arm_for
from recommender.engine.pipeline import Page
from recommender.engine.strategies import STRATEGIES
from recommender.requests import Options
from recommender.store.packing import pack_page, unpack_page
from recommender.store.selection import oldest_allowed
from recommender.store.state import State

# λ drifts as a reader's session cools, so pages do not wait longer than this.
LIFETIME = 600
# Once the site's trends have moved, pages older than this are built again.
TREND_LAG = 40
TIMEOUT = 0.2
_HEADER = struct.Struct(">dqq")  # when it was built, on which tally, and after which item

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Coming:
    page: Page
    after: int | None  # the item that its order expects to follow


def key_for(state: State, options: Options, visit: str) -> str:
    """A new event or a change to the catalog makes a new key, so nothing needs invalidating."""
    strategy = arm_for(state, options).strategy
    # A personal feed moves on from visit to visit. Any other starts again from its top.
    owner = state.user_id if state.user_id and STRATEGIES[strategy].personal else visit
    asked = orjson.dumps([options, strategy, oldest_allowed(options)])
    return f"pages:{owner}:{state.stamp}:{hashlib.blake2b(asked, digest_size=12).hexdigest()}"


def store(key: str, state: State, pages: Sequence[Coming]) -> None:
    values = [
        _HEADER.pack(time.time(), state.tally_version, coming.after or 0) + pack_page(coming.page)
        for coming in pages
    ]
    with _optional(), client().pipeline() as together:
        together.delete(key)
        if values:
            together.rpush(key, *values)
            together.expire(key, LIFETIME)
        together.execute()


def take(key: str, state: State) -> Coming | None:
    value = None
    with _optional():
        value = cast(bytes | None, client().lpop(key))
    if value is None:
        return None
    built_at, tally_version, after = _HEADER.unpack_from(value)
    if tally_version != state.tally_version and time.time() - built_at > TREND_LAG:
        return None
    return Coming(unpack_page(value[_HEADER.size :]), after or None)


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=TIMEOUT,
        socket_connect_timeout=TIMEOUT,
        retry=Retry(NoBackoff(), 0),
    )


@contextmanager
def _optional() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        log.warning("Going on without the page cache: %s", error)
