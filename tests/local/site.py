"""A whole site for tests: real servers, web processes and workers on a free port.

with Site(tmp_path / "home", SEMFEED_DEMO="0") as site:
    key = site.run("api_key", "test").strip()
    status, body = site.request("/api/feed?user=ada", key=key)
"""

import json
import os
import signal
import subprocess
import tempfile
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from semfeed.local.children import PYTHON, checkout_path
from semfeed.local.scratch import environment, free_port
from tests.local.processes import descendants, wait_for

START_SECONDS = 600  # a first start may download the encoder and compile


class Site:
    def __init__(self, home, **variables):
        self.home = Path(home)
        self.env = environment(home) | checkout_path() | variables
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = self._transcript = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Return once the site says that it is serving."""
        self._transcript = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = self.spawn(
            "--port", self.port, stdout=self._transcript, stderr=subprocess.STDOUT
        )
        try:
            wait_for(
                lambda: self.process.poll() is not None or "is serving at" in self.output,
                START_SECONDS,
            )
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self, how=signal.SIGTERM):
        """Signal the site, and return its exit status."""
        self.process.send_signal(how)
        return self.process.wait(60)

    @property
    def output(self):
        """All that the site has printed since it was last started."""
        return Path(self._transcript.name).read_text()

    def log(self, name):
        return (self.home / "logs" / f"{name}.log").read_text()

    def spawn(self, *args, **options):
        command = [*PYTHON, "-m", "semfeed", *map(str, args)]
        return subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, **options)

    def attempt(self, *args, **options):
        """Run a command, whether or not the site is up, and return its CompletedProcess."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.spawn(*args, **pipes, **options)
        stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def run(self, *args, **options):
        """The standard output of a command that must succeed."""
        result = self.attempt(*args, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def request(self, path, data=None, key=None):
        """GET, or POST `data` as JSON. Returns the status and the body, parsed if it is JSON."""
        headers = {"Content-Type": "application/json"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        method, body = ("GET", None) if data is None else ("POST", json.dumps(data))
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as client:
            client.request(method, path, body, headers)
            response = client.getresponse()
            text = response.read().decode()
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.loads(text) if is_json else text

    def is_healthy(self):
        try:
            return self.request("/healthz")[0] == 200
        except OSError:
            return False

    def processes(self):
        """What the site has started, as {pid: command line}."""
        return descendants(self.process.pid)

    def find(self, text):
        """The topmost of the site's processes with `text` in its command line, or None."""
        return next((pid for pid, args in self.processes().items() if text in args), None)

    def kill(self, text):
        pid = self.find(text)
        os.kill(pid, signal.SIGKILL)
        return pid
