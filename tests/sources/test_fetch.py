import gzip
import shutil
import socket
import ssl
import subprocess
import tracemalloc
from ipaddress import ip_address

import pytest

from catalog import fetch as fetcher
from catalog.fetch import FetchError, TooLarge, fetch, is_public
from tests.sources.server import running


def dripping(server, start):
    def answer(request):
        request.wfile.write(start)
        while not server.closing.wait(0.02):
            request.wfile.write(b"x")

    return answer


def test_any_status_is_returned_with_its_body_unpacked(server):
    url = server.serve("/", gzip.compress(b"no"), 403, {"Content-Encoding": "gzip", "ETag": "1"})
    response = fetch(url)
    assert (response.status, response.body, response.headers["etag"]) == (403, b"no", "1")


@pytest.mark.parametrize(
    ("first", "second", "kept"), [(301, 308, "/c"), (301, 302, "/b"), (302, 301, "/a")]
)
def test_only_permanent_redirects_change_the_address(server, first, second, kept):
    server.serve("/c", "here")
    server.redirect("/b", "c", second)
    response = fetch(server.redirect("/a", "/b", first))
    assert (response.url, response.permanent_url) == (f"{server.url}/c", server.url + kept)


def test_secrets_do_not_follow_a_redirect_to_another_host(server):
    with running() as other:
        url = server.redirect("/", other.serve("/")).replace("//", "//me:secret@")
        fetch(url, headers={"X-Key": "secret", "If-None-Match": "1"})
    (_, first), (_, second) = server.requests + other.requests
    assert (first["X-Key"], first["Authorization"]) == ("secret", "Basic bWU6c2VjcmV0")
    assert (second["X-Key"], second["Authorization"], second["If-None-Match"]) == (None, None, "1")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_private_addresses_are_refused_by_default(host):
    with running() as server, pytest.raises(FetchError, match="private address"):
        fetch(server.serve("/").replace("127.0.0.1", host))
    assert server.requests == []


def test_a_redirect_to_a_private_address_is_refused(monkeypatch):
    verdicts = iter([True])  # the first server plays a public one
    monkeypatch.setattr(fetcher, "is_public", lambda ip: next(verdicts, None) or is_public(ip))
    with running() as outer, running() as inner, pytest.raises(FetchError, match="private"):
        fetch(outer.redirect("/", inner.serve("/")))
    assert (len(outer.requests), inner.requests) == (1, [])


def test_the_address_that_was_checked_is_the_one_used(server, monkeypatch):
    asked, real = [], socket.getaddrinfo

    def resolve(host, *args, **kwargs):
        asked.append(host)
        return real("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    fetch(server.serve("/").replace("127.0.0.1", "feeds.example"))
    assert asked.count("feeds.example") == 1
    assert server.requests[0][1]["Host"] == f"feeds.example:{server.server_port}"


@pytest.mark.parametrize("address", ["::1", "::127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"])
def test_loopback_is_known_in_its_ipv6_spellings(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "start",
    [
        b"HTTP/1.1 200 OK\r\nX: ",
        b"HTTP/1.0 200 OK\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n",
    ],
)
def test_a_slow_drip_is_cut_off(server, start):
    with pytest.raises(FetchError, match=r"within 0\.2 seconds"):
        fetch(server.serve("/", dripping(server, start)), seconds=0.2)


def test_size_is_counted_while_unpacking(server):
    url = server.serve("/", gzip.compress(bytes(2**20)) * 500, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    with pytest.raises(TooLarge, match="2 MB"):
        fetch(url, max_bytes=2 * 2**20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


@pytest.mark.parametrize(
    ("status", "headers", "message"),
    [
        (302, {"Location": "/?key=secret"}, "redirects"),
        (302, {"Location": "file:///feed?key=secret"}, "Only http"),
        (302, {"Location": "http://127.0.0.1:port/?key=secret"}, "valid"),
        (200, {"Content-Length": "99"}, "broke off"),
        (200, {"Content-Encoding": "gzip"}, "compression"),
    ],
)
def test_failures_name_the_cause_and_not_the_query(server, status, headers, message):
    with pytest.raises(FetchError, match=message) as caught:
        fetch(server.serve("/?key=secret", "plain", status, headers))
    assert "secret" not in str(caught.value)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_checks_the_name_and_keeps_the_deadline(settings, tmp_path, monkeypatch):
    settings.FETCH_PRIVATE_ADDRESSES = True
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost "
        "-addext subjectAltName=DNS:localhost"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with running(tls=tls) as server:
        server.serve("/", "safe")
        server.serve("/slow", dripping(server, b"HTTP/1.0 200 OK\r\n\r\n"))
        url = f"https://localhost:{server.server_port}/"
        with pytest.raises(FetchError, match="certificate"):
            fetch(url)
        trusting = ssl.create_default_context(cafile=tmp_path / "cert")
        monkeypatch.setattr(fetcher, "_tls", lambda: trusting)
        assert fetch(url).body == b"safe"
        with pytest.raises(FetchError, match="certificate"):
            fetch(url.replace("localhost", "127.0.0.1"))
        with pytest.raises(FetchError, match="within"):
            fetch(f"{url}slow", seconds=0.3)
