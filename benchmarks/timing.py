"""Time our code beside a peer, in one run."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    work: str
    peer: str
    ours_seconds: float
    peer_seconds: float
    target: float  # the speed-up wanted
    note: str = ""

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.ours_seconds


def race(
    ours: Callable[[], object], peer: Callable[[], object], rounds: int
) -> tuple[float, float]:
    """The median seconds of each. They take turns, so that a busy machine slows both alike."""
    # Untimed, since a first call may compile or fill caches.
    ours()
    peer()
    laps = [(_seconds(ours), _seconds(peer)) for _ in range(rounds)]
    ours_laps, peer_laps = zip(*laps, strict=True)
    return statistics.median(ours_laps), statistics.median(peer_laps)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
