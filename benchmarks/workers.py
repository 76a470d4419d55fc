"""What workers spend on a refit and on a tally."""

import statistics
import time
from collections.abc import Callable, Iterator

from accounts.api_users import ensure_api_users
from benchmarks.site import fill
from benchmarks.timing import Comparison, Figure
from catalog.models import Event
from recommender import feedback, refits, tallies
from recommender.models import Profile
from recommender.store.state import load_state

ROUNDS = 10


def measure(readers: dict[int, list[str]]) -> Iterator[Comparison | Figure]:
    items = iter(fill.real_items().order_by("-shuffle")[:200])
    for events, names in readers.items():
        users = list(ensure_api_users(names).values())
        laps = []
        for user in (users * ROUNDS)[:ROUNDS]:
            Profile.objects.filter(user=user).update(parameters=None)
            fill.touch_catalog()
            cold = _seconds(refits.fit, load_state(user))
            feedback.record_opening(user, next(items))
            laps.append((_seconds(refits.fit, load_state(user)), cold))
        warm, cold = map(statistics.median, zip(*laps, strict=True))
        target = 5 if events >= 100 else 0  # a short history has next to nothing to fit
        work = f"refit after a visit, {events:,} events"
        yield Comparison(work, "a cold fit", warm, cold, target, "reading and saving included")
    counted = min(Event.objects.count(), tallies.LATEST_EVENTS)
    yield Figure(f"tally of {counted:,} events", _seconds(tallies.update_tallies), "s")


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
