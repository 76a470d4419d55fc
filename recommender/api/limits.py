"""Rate limits, counted in Redis. Without Redis there are none."""

import logging
import time

import redis
from django.conf import settings
from rest_framework.exceptions import Throttled

from accounts.keys import Caller
from recommender import cache

WINDOW_SECONDS = 60
# After Redis has failed, calls do not wait for it again for this long.
REST_SECONDS = 5

# One command. A refused call spends nothing, and learns how many milliseconds to wait.
SPEND = """
local spent = tonumber(redis.call('GET', KEYS[1]))
if not spent then
    redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[3])
elseif spent + ARGV[1] > tonumber(ARGV[2]) then
    return math.max(redis.call('PTTL', KEYS[1]), 1)
else
    redis.call('INCRBY', KEYS[1], ARGV[1])
end
return 0
"""

log = logging.getLogger(__name__)
_resting_until = 0.0


def spend(caller: Caller, cost: int) -> None:
    """Count a call, or refuse it. An account's login and token share one allowance."""
    global _resting_until
    limit = settings.API_RATE_READER if caller.owner_id else settings.API_RATE_KEY
    if not limit or time.monotonic() < _resting_until:
        return
    counter = f"rate:{'account' if caller.owner_id else 'key'}:{caller.id}"
    try:
        wait = cache.client().eval(SPEND, 1, counter, cost, limit, WINDOW_SECONDS)
    except redis.RedisError as error:
        _resting_until = time.monotonic() + REST_SECONDS
        log.warning("Going on without rate limits: %s", error)
        return
    if wait:
        raise Throttled(wait / 1000, f"This caller is over its {limit:,} calls a minute.")
