"""Coming pages, in Redis. Losing them costs time and nothing else."""

import hashlib
import logging
import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import orjson
import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

from recommender.engine.pipeline import Page
from recommender.engine.strategies import STRATEGIES
from recommender.positions import Position
from recommender.store.packing import pack_page, unpack_page

# λ drifts as a reader's session cools, so pages do not wait longer than this.
LIFETIME = 600
# Once the site's trends have moved, pages older than this are built again.
TREND_LAG = 40
TIMEOUT = 0.2
# After Redis has failed, no request waits for it again for this long.
REST_SECONDS = 2
_HEADER = struct.Struct(">dqq")  # when it was built, on which tally, and after which item

log = logging.getLogger(__name__)
_resting_until = 0.0


@dataclass(frozen=True, slots=True)
class Coming:
    page: Page
    after: int | None  # the item that its order expects to follow


def store(position: Position, pages: Sequence[Coming]) -> None:
    key, state = _key(position), position.state
    values = [
        _HEADER.pack(time.time(), state.tally_version, coming.after or 0) + pack_page(coming.page)
        for coming in pages
    ]
    together = client().pipeline()
    together.delete(key)
    if values:
        together.rpush(key, *values)
        together.expire(key, LIFETIME)
    ask(together.execute)


def take(position: Position) -> Coming | None:
    value = ask(client().lpop, _key(position))
    if value is None:
        return None
    built_at, tally_version, after = _HEADER.unpack_from(value)
    if tally_version != position.state.tally_version and time.time() - built_at > TREND_LAG:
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


def ask(command: Callable[..., Any], *arguments: object) -> Any:
    """The answer to a command that a request can do without. None while Redis is away."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return None
    try:
        return command(*arguments)
    except redis.RedisError as error:
        _resting_until = time.monotonic() + REST_SECONDS
        log.warning("Going on without the page cache and rate limits: %s", error)
        return None


def _key(position: Position) -> str:
    """A new event or a change to the catalog makes a new key, so nothing needs invalidating."""
    state, strategy = position.state, position.arm.strategy
    # A personal feed moves on from visit to visit. Any other starts again from its top.
    personal = state.user_id and STRATEGIES[strategy].personal
    owner = state.user_id if personal else position.cursor.visit
    asked = orjson.dumps([position.options, strategy, position.selection.since])
    return f"pages:{owner}:{state.stamp}:{hashlib.blake2b(asked, digest_size=12).hexdigest()}"
