"""The process that keeps one private server up for as long as anything uses it.

It belongs to no site or command, so any of them may come and go, or be killed. They agree
through three locks: each user shares `users`, the keeper holds `keeper`, and whoever looks at or
takes those two holds `gate` meanwhile.
"""

import signal
import sys
import time
from pathlib import Path
from typing import NamedTuple

from semfeed.local import children, postgres, redis, say
from semfeed.local.home import private_dir
from semfeed.local.locks import is_locked, lock

SERVERS = {"postgres": postgres, "redis": redis}
MAX_FAILURES = 5
STOP_SECONDS = 30  # room for PostgreSQL's last checkpoint


class Locks(NamedTuple):
    gate: Path
    users: Path
    keeper: Path

    @classmethod
    def of(cls, name: str) -> "Locks":
        return cls(*(private_dir("locks") / f"{name}.{role}" for role in cls._fields))


def keep(name: str) -> None:
    """Run the server. The `keeper` lock arrives already held, as standard input."""
    server, locks = SERVERS[name], Locks.of(name)
    child = server.child()
    try:
        while child.failures < MAX_FAILURES:
            if child.process is None:
                server.clear_leftovers()
            if notice := child.tend():
                say(notice)
            time.sleep(0.1)
            with lock(locks.gate):
                if not is_locked(locks.users):
                    # Inside the gate, so that no newcomer takes a stopping server for a ready one.
                    children.stop([child], STOP_SECONDS)
                    return
    finally:
        children.stop([child], STOP_SECONDS)
    sys.exit(f"{name} keeps stopping.")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(sys.argv[1])
