"""For tests and benchmarks: a site that shares nothing with the user's own."""

import os
import socket
from pathlib import Path

BENCHMARK_SETTINGS = "benchmarks.site.settings"
_SETTINGS = ("SEMFEED_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_")


def environment(home: Path | str) -> dict[str, str]:
    """This process's environment, with the default settings and another home."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
    return kept | {"SEMFEED_HOME": str(home)}


def move_into(home: Path | str) -> None:
    """Take that environment for this process. Django must not have read its settings yet."""
    env = environment(home)
    os.environ.clear()
    os.environ.update(env)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
