"""A web server on loopback whose pages the test sets."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(OSError):
            self.server.pages.get(self.path, lambda request: request.answer(b"", 404))(self)

    def answer(self, body, status=200, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, host):
        super().__init__((host, 0), Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.pages = {}
        self.requests = []
        self.closing = threading.Event()

    def serve(self, path, body="", status=200, headers=None):
        """`body` may be a function that answers the request itself. Returns the address."""
        self.pages[path] = (
            body if callable(body) else lambda request: request.answer(body, status, headers)
        )
        return self.url + path

    def redirect(self, path, target, status=302):
        return self.serve(path, status=status, headers={"Location": target})


@contextmanager
def running(host="127.0.0.1", tls=None):
    with Server(host) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
