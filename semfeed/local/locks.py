"""File locks. The kernel drops them when their holder dies, so none is ever stale."""

import fcntl
from pathlib import Path
from typing import IO


def lock(path: Path, mode: int = fcntl.LOCK_EX) -> IO[str]:
    """Wait for the lock, which lasts until the returned file is closed."""
    file = path.open("a+")
    try:
        fcntl.flock(file, mode)
    except BaseException:
        file.close()
        raise
    return file


def try_lock(path: Path) -> IO[str] | None:
    try:
        return lock(path, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return None


def is_locked(path: Path) -> bool:
    if file := try_lock(path):
        file.close()
    return file is None
