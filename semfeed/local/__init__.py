"""Everything that runs a site on one machine: private servers and the process supervisor."""

import sys
from contextlib import suppress


class StartupError(Exception):
    """A failure whose message tells the user what to do, and so needs no traceback."""


def say(message: str) -> None:
    """Report progress, leaving standard output to the command's own result."""
    with suppress(OSError):  # the terminal may be gone
        print(message, file=sys.stderr, flush=True)
