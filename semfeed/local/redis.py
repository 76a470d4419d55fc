"""The private Redis server. It saves nothing: whatever must last is in PostgreSQL."""

from semfeed.local.children import Child
from semfeed.local.home import private_dir, socket_dir
from semfeed.local.programs import program
from semfeed.local.sockets import is_listening

SOCKET = "redis.sock"

SETTINGS = {
    "port": 0,
    "unixsocket": SOCKET,
    "unixsocketperm": 700,
    "save": "",
    # Eviction could drop Celery's queues, so cache keys expire instead.
    "maxmemory-policy": "noeviction",
}


def prepare() -> None:
    program("redis-server")
    private_dir("servers/redis")


def child() -> Child:
    options = [part for name, value in SETTINGS.items() for part in (f"--{name}", value)]
    command = [program("redis-server"), *options]
    return Child("redis", command, cwd=private_dir("servers/redis"), env={})


def clear_leftovers() -> None:
    """Redis replaces a stale socket by itself."""


def is_ready() -> bool:
    return is_listening(socket_dir() / "redis" / SOCKET)
