"""Watching real processes from the outside."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager


def wait_for(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value


def living():
    """Every living process, as {pid: (parent's pid, command line)}."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(ppid), args) for pid, ppid, state, args in rows if state[0] != "Z"}


def descendants(pid):
    """The processes under `pid`, as {pid: command line}, parents before their children."""
    table, found, parents = living(), {}, {pid}
    while parents:
        generation = {child: args for child, (parent, args) in table.items() if parent in parents}
        found |= generation
        parents = set(generation)
    return found


def survivors(pids):
    return living().keys() & set(pids)


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)
