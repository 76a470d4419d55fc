"""One log for each child process, in the home's `logs` folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from semfeed.local.home import private_dir

MAX_BYTES = 10_000_000


def path(name: str) -> Path:
    return private_dir("logs") / f"{name}.log"


def ending(name: str) -> str:
    """The last lines of a log, worded to follow an error message."""
    lines = path(name).read_text(errors="replace").splitlines()[-12:]
    return "\n    ".join([f"The end of {path(name)}:", *lines])


def rotate(log: Path) -> None:
    """Keep one older copy of a full log. The file stays in place, since its writer has it open."""
    with suppress(OSError):  # a deleted log or a full disk is no reason to stop serving
        if log.stat().st_size > MAX_BYTES:
            shutil.copyfile(log, log.with_suffix(".log.1"))
            os.truncate(log, 0)
