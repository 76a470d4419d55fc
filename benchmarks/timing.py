"""Time our code beside a peer, in one run."""

import math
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

    def __str__(self) -> str:
        times = f"{self.ours_seconds * 1e3:,.3f} ms against {self.peer_seconds * 1e3:,.3f} ms"
        target = f", target {self.target:.2g}x" if self.target else ""
        measured = f"{self.speedup:.2f}x {self.peer} ({times}{target})"
        return _line(self.work, measured, self.note, self.speedup >= self.target)


@dataclass(frozen=True)
class Figure:
    """A measure that has no peer."""

    work: str
    value: float
    unit: str = ""
    least: float = 0
    most: float = math.inf
    note: str = ""

    def __str__(self) -> str:
        bounds = (("least", self.least, 0), ("most", self.most, math.inf))
        limits = "".join(f" (at {name} {limit:g})" for name, limit, off in bounds if limit != off)
        measured = f"{self.value:,.4g} {self.unit}".strip() + limits
        return _line(self.work, measured, self.note, self.least <= self.value <= self.most)


def _line(work: str, measured: str, note: str, met: bool) -> str:
    return f"{work:<44} " + "; ".join(filter(None, [measured, note, "" if met else "MISSED"]))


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
