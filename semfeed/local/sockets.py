"""Checks on the sockets that the site listens on."""

import socket
from pathlib import Path

from semfeed.local import StartupError


def is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(1)
        return client.connect_ex(str(path)) == 0


def free_address(host: str, port: int) -> str:
    """The IP address of `host`, after checking that a server could listen there on `port`."""
    try:
        # IPv4 first, since that is what clients of "localhost" can count on.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address, family=family):
            return str(address[0])
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise StartupError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host."
        ) from None
