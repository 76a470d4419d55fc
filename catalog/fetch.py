"""The only outbound HTTP: bounded in time and size, and kept away from private networks."""

import socket
import ssl
import threading
import time
from base64 import b64encode
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx2 as httpx
from django.conf import settings

MAX_SECONDS = 60.0
MAX_BYTES = 50 * 2**20  # after decompression
MAX_REDIRECTS = 8
CONNECT_SECONDS = 10.0  # for each of a host's addresses
USUAL_HEADERS = {"User-Agent": "semfeed (feed reader)", "Accept-Encoding": "gzip, deflate"}
# Any other header may hold a key, and does not follow a redirect to another host.
HARMLESS_HEADERS = {"accept", "if-none-match", "if-modified-since"}
NAT64 = ip_network("64:ff9b::/96")


class FetchError(Exception):
    """There is no whole answer. The message names at most the host, since a query may be secret."""


class TooLarge(FetchError):
    pass


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]  # in any letter case
    body: bytes
    url: str  # where the answer came from
    permanent_url: str  # what to ask for next time: permanent redirects alone change it


def fetch(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    seconds: float = MAX_SECONDS,
    max_bytes: int = MAX_BYTES,
) -> Response:
    """GET, following redirects. An answer of any status is returned."""
    with closing(_Deadline(seconds)) as deadline:
        try:
            return _follow(httpx.URL(url), dict(headers or {}), deadline, max_bytes)
        except (httpx.InvalidURL, UnicodeError):
            problem = "This is not a valid web address, or it redirects to one that is not."
        except httpx.DecodingError:
            problem = "The answer's compression is damaged."
        except httpx.ProtocolError:
            problem = "The answer broke off or was not HTTP."
        except (httpx.TransportError, OSError) as error:
            problem = f"The connection failed: {str(error).rstrip('.') or 'no reason given'}."
        deadline.remaining()  # running out of time looks like a broken connection
        raise FetchError(problem)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


class _Deadline:
    """Cuts connections when time is up. A socket's own timeout starts again with every byte."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.end = time.monotonic() + seconds
        self.cleanup = ExitStack()

    def remaining(self) -> float:
        left = self.end - time.monotonic()
        if left <= 0:
            raise FetchError(f"No whole answer came within {self.seconds:.3g} seconds.")
        return left

    def watch(self, event: str, info: Mapping[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A copy, because TLS takes over the socket itself.
            copy = self.cleanup.enter_context(info["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(self.end - time.monotonic(), self._cut, [copy])
            timer.daemon = True
            timer.start()
            self.cleanup.callback(timer.cancel)

    def close(self) -> None:
        self.cleanup.close()

    @staticmethod
    def _cut(connection: socket.socket) -> None:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)


def _follow(
    url: httpx.URL, headers: dict[str, str], deadline: _Deadline, max_bytes: int
) -> Response:
    permanent = url
    for _ in range(MAX_REDIRECTS + 1):
        with httpx.HTTPTransport(verify=_tls()) as transport:
            answer = _send(transport, url, headers, deadline)
            if not answer.has_redirect_location:
                body = _read(answer, deadline, max_bytes)
                return Response(answer.status_code, answer.headers, body, str(url), str(permanent))
        target = url.join(answer.headers["Location"])
        if (target.scheme, target.netloc) != (url.scheme, url.netloc):
            headers = {name: v for name, v in headers.items() if name.lower() in HARMLESS_HEADERS}
        if permanent is url and answer.status_code in (301, 308):
            permanent = target
        url = target
    raise FetchError(f"There were more than {MAX_REDIRECTS} redirects.")


def _send(
    transport: httpx.HTTPTransport, url: httpx.URL, headers: dict[str, str], deadline: _Deadline
) -> httpx.Response:
    """Connects to the very address that was checked, so that a second look-up cannot differ."""
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise FetchError("Only http:// and https:// addresses with a valid host can be fetched.")
    host = url.raw_host.decode()
    headers = USUAL_HEADERS | {"Host": url.netloc.decode()} | headers
    if url.userinfo:
        login = b64encode(f"{url.username}:{url.password}".encode()).decode()
        headers["Authorization"] = f"Basic {login}"

    def ask(address: str) -> httpx.Response:
        timeout = {"connect": min(CONNECT_SECONDS, deadline.remaining())}
        options = {"sni_hostname": host, "timeout": timeout, "trace": deadline.watch}
        pinned = url.copy_with(host=address)
        return transport.handle_request(
            httpx.Request("GET", pinned, headers=headers, extensions=options)
        )

    *others, last = _addresses(host, deadline)
    for address in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return ask(address)
    return ask(last)


def _addresses(host: str, deadline: _Deadline) -> list[str]:
    resolver = ThreadPoolExecutor(1)  # a look-up has no timeout of its own
    try:
        lookup = resolver.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
        addresses = [str(found[4][0]) for found in lookup.result(deadline.remaining())]
    except socket.gaierror:
        raise FetchError(f"The host {host} was not found.") from None
    finally:
        resolver.shutdown(wait=False)
    if not (settings.FETCH_PRIVATE_ADDRESSES or all(is_public(ip_address(a)) for a in addresses)):
        raise FetchError(
            f"{host} is a private address. Set SEMFEED_FETCH_PRIVATE=1 to allow such addresses."
        )
    return addresses


def _read(answer: httpx.Response, deadline: _Deadline, max_bytes: int) -> bytes:
    body = bytearray()
    for chunk in answer.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise TooLarge(f"The answer is larger than {max_bytes / 2**20:g} MB.")
    deadline.remaining()  # an answer with no stated length looks whole when it is cut
    return bytes(body)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
