"""Rate limits, counted in Redis. Without Redis there are none."""

from django.conf import settings
from rest_framework.exceptions import Throttled

from accounts.keys import Caller
from recommender import cache

WINDOW_SECONDS = 60
# Each process gathers this share of a server key's allowance before it tells Redis.
GATHERED_SHARE = 0.001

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

_gathered: dict[int, int] = {}  # by key


def spend(caller: Caller, cost: int) -> None:
    """Count a call, or refuse it. An account's login and token share one allowance."""
    if caller.owner_id:
        _count(f"rate:account:{caller.id}", cost, settings.API_RATE_READER)
        return
    limit, earlier = settings.API_RATE_KEY, _gathered.pop(caller.id, 0)
    if earlier + cost < GATHERED_SHARE * limit:
        _gathered[caller.id] = earlier + cost
        return
    try:
        _count(f"rate:key:{caller.id}", earlier + cost, limit)
    except Throttled:
        _gathered[caller.id] = earlier
        raise


def _count(counter: str, cost: int, limit: int) -> None:
    if limit and (
        wait := cache.ask(cache.client().eval, SPEND, 1, counter, cost, limit, WINDOW_SECONDS)
    ):
        raise Throttled(wait / 1000, f"This caller is over its {limit:,} calls a minute.")
