"""Child processes that are restarted when they die, and never outlive their parent."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

from semfeed.local import logs
from semfeed.local.home import CHECKOUT

# -P keeps the working directory off the import path, where a `catalog` folder would shadow ours.
PYTHON = (sys.executable, "-P")

# Leads a child's process group and kills all of it once its input closes. That also happens when
# the parent is killed outright, and it takes along any workers that a dead child left behind.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")

FIRST_DELAY = 0.25
LONGEST_DELAY = 30.0
STEADY_SECONDS = 10.0


def python_env() -> dict[str, str]:
    return os.environ | checkout_path()


def checkout_path() -> dict[str, str]:
    """What a child Python needs in its environment to find this same copy of semfeed."""
    if not CHECKOUT:
        return {}
    paths = [str(CHECKOUT), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return {"PYTHONPATH": os.pathsep.join(dict.fromkeys(filter(None, paths)))}


class Child:
    """A program in its own process group. `options` go to `subprocess.Popen`."""

    def __init__(
        self,
        name: str,
        command: Sequence[object],
        stop_signal: int = signal.SIGTERM,
        on_terminal: bool = False,
        **options: Any,
    ) -> None:
        self.name = name
        self.command = [str(part) for part in command]
        self.stop_signal = stop_signal
        self.on_terminal = on_terminal  # rather than writing to its log
        self.options = options
        self.log = logs.path(name)
        self.failures = 0  # in a row, with no steady run between them
        self.process: Popen[bytes] | None = None
        self._guard: Popen[bytes] | None = None
        self._started = self._due = 0.0

    def start(self) -> Popen[bytes]:
        self._guard = Popen(_GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        with nullcontext() if self.on_terminal else self.log.open("ab") as log:
            self.process = Popen(
                self.command,
                stdin=DEVNULL,
                stdout=log,
                stderr=log,
                process_group=self._guard.pid,
                **self.options,
            )
        self._started = time.monotonic()
        return self.process

    def tend(self) -> str | None:
        """Start the program if it is due. Returns a notice if it has just died."""
        now = time.monotonic()
        logs.rotate(self.log)
        if self.process is None:
            if now >= self._due:
                self.start()
            return None
        if (status := self.process.poll()) is None:
            return None
        self._clear()
        self.failures = 1 if now - self._started > STEADY_SECONDS else self.failures + 1
        delay = min(FIRST_DELAY * 2 ** min(self.failures - 1, 16), LONGEST_DELAY)
        self._due = now + delay
        cause = f"signal {-status}" if status < 0 else f"status {status}"
        return f"{self.name} stopped with {cause}; restarting it in {delay:g} s. See {self.log}"

    def _clear(self) -> None:
        if self._guard:
            with suppress(ProcessLookupError, PermissionError):  # the group is already dead
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = self._guard = None


def stop(children: Sequence[Child], patience: float) -> None:
    """Ask all children to stop, and kill whatever is left after `patience` seconds."""
    deadline = time.monotonic() + patience
    for child in children:
        if child.process:
            child.process.send_signal(child.stop_signal)
            child.process.send_signal(signal.SIGCONT)
    for child in children:
        if child.process:
            with suppress(TimeoutExpired):
                child.process.wait(max(deadline - time.monotonic(), 0))
        child._clear()
