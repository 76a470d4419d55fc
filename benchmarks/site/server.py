"""The production web server, and a client that keeps its connection."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import Any

import orjson

from accounts.keys import create_server_key
from semfeed.local import children, services
from semfeed.local.scratch import free_port

START_SECONDS = 300


class Client:
    def __init__(self, port: int, key: str, pid: int) -> None:
        self.port, self.key, self.pid = port, key, pid
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def call(self, path: str, body: object = None) -> Any:
        method, data = ("GET", None) if body is None else ("POST", orjson.dumps(body))
        self.connection.request(method, path, data, self._headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {content[:500]!r}")
        return orjson.loads(content)


@contextmanager
def serving() -> Iterator[Client]:
    services.compile_kernels()
    port = free_port()
    server = services.web("127.0.0.1", port)
    pid = server.start().pid
    try:
        client = Client(port, create_server_key("benchmark"), pid)
        with closing(client.connection):
            _wait_for(client)
            yield client
    finally:
        children.stop([server], patience=5)


def _wait_for(client: Client) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):
            client.call("/healthz")
            return
        client.connection.close()
        time.sleep(0.2)
    raise RuntimeError("The web server did not start.")
