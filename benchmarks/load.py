"""Clients that page and click without pause, with the workers running."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException

import numpy as np

from benchmarks.memory import largest_web_process
from benchmarks.site.server import Client
from benchmarks.timing import Figure
from recommender.models import Profile
from semfeed.local import children, services

CLIENTS = 32
PAGES_A_CLICK = 3
PAGES_A_VISIT = 30
WORKERS_START_SECONDS = 15


def measure(client: Client, seconds: int) -> Iterator[Figure]:
    background = services.background()
    try:
        for child in background:
            child.start()
        time.sleep(WORKERS_START_SECONDS)
        deadline, queue = time.monotonic() + seconds, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            runs = [pool.submit(_browse, client, number, deadline) for number in range(CLIENTS)]
            while time.monotonic() < deadline:
                queue.append(Profile.objects.exclude(refit_due_at=None).count())
                time.sleep(1)
    finally:
        children.stop(background, patience=5)
    laps = np.concatenate([run.result() for run in runs])
    median, p99 = np.nanpercentile(laps, [50, 99])
    work = f"{CLIENTS} clients for {seconds} s"
    note = f"{len(laps) / seconds:.0f} pages a second, median {median * 1e3:.0f} ms"
    yield Figure(f"{work}: errors", float(np.isnan(laps).sum()), most=0)
    yield Figure(f"{work}: p99", p99 / median, "x the median", most=5, note=note)
    early, late = (max(half) for half in np.array_split(queue, 2))
    yield Figure(
        f"{work}: refit queue",
        late,
        "users",
        most=2 * CLIENTS + early,
        note=f"{early} in the first half",
    )
    yield largest_web_process("web process after the load", client.pid)


def _browse(first: Client, number: int, deadline: float) -> list[float]:
    """The seconds that each page took; NaN for a failure. Each visit is another user's."""
    client, path = Client(first.port, first.key, first.pid), ""
    laps: list[float] = []
    with closing(client.connection):
        while time.monotonic() < deadline:
            user = f"crowd-{(len(laps) // PAGES_A_VISIT * CLIENTS + number) % 10_000}"
            if len(laps) % PAGES_A_VISIT == 0:
                path = f"/api/feed?user={user}"
            try:
                started = time.perf_counter()
                page = client.call(path)
                seconds = time.perf_counter() - started
                path = page["next"][page["next"].index("/api/") :]
                if len(laps) % PAGES_A_CLICK == 0:
                    client.call("/api/events", [{"user": user, "item": page["results"][0]["id"]}])
            except (OSError, HTTPException, RuntimeError):
                client.connection.close()
                seconds = np.nan
            laps.append(seconds)
    return laps
