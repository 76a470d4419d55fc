"""Starts a whole site and keeps it up until told to stop."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from semfeed.local import StartupError, children, logs, say, servers, services
from semfeed.local.children import PYTHON, Child
from semfeed.local.home import home, private_dir
from semfeed.local.locks import try_lock
from semfeed.local.sockets import free_address

START_SECONDS = 120
STOP_SECONDS = 4  # then tasks in hand are cut short
WEB_START_TRIES = 3


def serve(host: str, port: int) -> None:
    """Run until a signal handler raises."""
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}"
    if not os.environ.get("SEMFEED_URL") and host not in ("127.0.0.1", "::1", "localhost"):
        if host == local:
            os.environ["SEMFEED_URL"] = url  # or Django would refuse requests to this address
        else:
            say("To let other machines in, set SEMFEED_URL to the address that they will use.")
    with _only_site(url):
        web = services.web(free_address(host, port), port)
        everyone = [web, *services.background()]
        say(f"Starting semfeed in {home()} ...")
        with servers.running() as leases:
            _prepare(url)
            # Again, since preparing may take minutes, and granian would share a port unasked.
            free_address(host, port)
            try:
                deadline = time.monotonic() + START_SECONDS
                while not _is_healthy(local, port):
                    if web.failures >= WEB_START_TRIES or time.monotonic() > deadline:
                        raise StartupError(f"The site did not come up. {logs.ending(web.name)}")
                    _tend([web], leases)  # alone at first: on few cores, pages come sooner
                _tend(everyone, leases)
                print(f"semfeed is serving at {url}", flush=True)
                say(f"Logs are in {web.log.parent}. Press Ctrl-C to stop.")
                while True:
                    _tend(everyone, leases)
            finally:
                say("Stopping ...")
                children.stop(everyone, STOP_SECONDS)


@contextmanager
def _only_site(url: str) -> Iterator[None]:
    path = private_dir("locks") / "site"
    if not (held := try_lock(path)):
        raise StartupError(
            f"The site in {home()} is already running at {path.read_text()}\n"
            "Stop it first, or set SEMFEED_HOME to another folder for a second site."
        )
    with held:
        path.write_text(url)
        yield


def _prepare(url: str) -> None:
    """Run `prepare_site` apart, so that what it loads does not stay in this process."""
    command = [*PYTHON, "-m", "semfeed", "prepare_site", "--url", url]
    child = Child("prepare", command, on_terminal=True, env=services.site_env())
    try:
        if child.start().wait():
            raise StartupError("The site was not started.")
    finally:
        children.stop([child], patience=1)


def _tend(everyone: list[Child], leases: list[servers.Lease]) -> None:
    for lease in leases:
        lease.revive()
    for child in everyone:
        if notice := child.tend():
            say(notice)
    time.sleep(0.1)


def _is_healthy(host: str, port: int) -> bool:
    with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, timeout=5)) as client:
        client.request("GET", "/healthz", headers={"Host": "localhost"})
        return client.getresponse().status == 200
    return False
