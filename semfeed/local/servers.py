"""The private PostgreSQL and Redis, shared by a site and any commands run beside it."""

import fcntl
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from semfeed.local import StartupError, logs
from semfeed.local.children import PYTHON, python_env
from semfeed.local.home import home
from semfeed.local.keeper import SERVERS, Locks
from semfeed.local.locks import is_locked, lock, try_lock

REPLACED_BY = {"postgres": "DATABASE_URL", "redis": "REDIS_URL"}
START_SECONDS = 300  # room for PostgreSQL to replay its log after a crash


class Lease:
    """One user's hold on one private server."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._locks = Locks.of(name)
        self._keeper: subprocess.Popen[bytes] | None = None
        with lock(self._locks.gate):
            SERVERS[name].prepare()
            self._share = lock(self._locks.users, fcntl.LOCK_SH)

    def revive(self) -> None:
        """Start the server's keeper, unless one is at work."""
        with lock(self._locks.gate):
            if not (held := try_lock(self._locks.keeper)):
                return
            with held, logs.path(self.name).open("ab") as log:
                self._keeper = subprocess.Popen(
                    [*PYTHON, "-m", "semfeed.local.keeper", self.name],
                    env=python_env() | {"SEMFEED_HOME": str(home())},
                    cwd="/",
                    stdin=held,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not SERVERS[self.name].is_ready():
            gave_up = self._keeper and self._keeper.poll() is not None
            if gave_up or time.monotonic() > deadline:
                raise StartupError(f"Could not start {self.name}. {logs.ending(self.name)}")
            if self._keeper is None:
                self.revive()  # another's keeper may have been on its way out
            time.sleep(0.02)

    def release(self) -> None:
        """Let go. The last user waits until the server has stopped."""
        self._share.close()
        while True:
            with lock(self._locks.gate):
                if is_locked(self._locks.users):
                    return
                if not is_locked(self._locks.keeper):
                    break
            time.sleep(0.02)
        if self._keeper:
            self._keeper.wait()


@contextmanager
def running() -> Iterator[list[Lease]]:
    """Have the private servers up, but for those that DATABASE_URL or REDIS_URL replace."""
    with ExitStack() as stack:
        leases = []
        for name, variable in REPLACED_BY.items():
            if not os.environ.get(variable):
                lease = Lease(name)
                stack.callback(lease.release)
                lease.revive()
                leases.append(lease)
        for lease in leases:
            lease.wait_until_ready()
        yield leases
