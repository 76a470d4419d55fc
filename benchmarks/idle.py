"""A whole site on the sample catalog: how soon it starts again, and what it holds when idle."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.memory import largest_web_process, whole_tree
from benchmarks.timing import Figure
from semfeed.local.children import PYTHON, checkout_path
from semfeed.local.scratch import environment, free_port

SETTLING_SECONDS = 30  # for every worker to load


def compare() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home:
        with _site(home):
            pass
        started = time.perf_counter()
        with _site(home) as pid:
            yield Figure("second start", time.perf_counter() - started, "s", most=10)
            time.sleep(SETTLING_SECONDS)
            yield largest_web_process("idle web process", pid)
            yield Figure("whole idle site", whole_tree(pid), "MB", most=2000)


@contextmanager
def _site(home: str) -> Iterator[int]:
    env = environment(home) | checkout_path()
    command = [*PYTHON, "-m", "semfeed", "--port", str(free_port())]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as site:
        try:
            if not any(b"is serving at" in line for line in site.stdout or ()):
                raise RuntimeError("The site did not start.")
            yield site.pid
        finally:
            site.terminate()
