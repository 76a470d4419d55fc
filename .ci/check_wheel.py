"""Build the wheel, install it, and serve from it outside the checkout.

Run it with the Python of `.venv`, whose dependencies the new environment borrows.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from semfeed.local import home, scratch, servers
from tests.local.processes import wait_for

CHECKOUT = Path(__file__).resolve().parents[1]
START_SECONDS = 600
Get = Callable[[str], str]


def install(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
    venv.create(folder / "env", symlinks=True)
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    [wheel] = folder.glob("*.whl")
    subprocess.run(
        [folder / "env/bin/python", *pip[1:], "install", "--no-index", wheel], check=True
    )
    return folder / "env/bin/semfeed"


def check_web_service(program: Path, kernels: Path) -> None:
    """On a machine that has compiled nothing yet, no web process may be the one to do it."""
    with servers.running():
        shared = {
            "DATABASE_URL": home.database_url(),
            "REDIS_URL": home.redis_url(),
            "SEMFEED_SECRET_KEY": home.secret_key(),
        }
        subprocess.run([program, "migrate", "--verbosity=0"], check=True)
        with serving([program, "service", "web"], shared) as (process, get):
            wait_for(lambda: "granian" in " ".join(process.cmdline()), START_SECONDS)
            compiled = set(kernels.rglob("*.nbc"))
            wait_for(lambda: is_healthy(get), START_SECONDS)
            assert compiled and set(kernels.rglob("*.nbc")) == compiled


def check_site(program: Path) -> None:
    with serving([program], {}) as (_, get):
        wait_for(lambda: is_healthy(get), START_SECONDS)
        page = get("/")
        assert page.count("<article") == 12
        assets = re.findall(r'"(/(?:static|assets)/[^"#]+)', page)
        assert assets
        for path in [*assets, "/accounts/login/", "/static/admin/css/base.css"]:
            assert get(path)


@contextmanager
def serving(command: list[Path | str], env: dict[str, str]) -> Iterator[tuple[psutil.Popen, Get]]:
    port = scratch.free_port()
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with psutil.Popen([*command, "--port", str(port)], env=os.environ | env) as process:

        def get(path: str) -> str:
            assert process.poll() is None, "It has stopped."
            return browser.open(f"http://127.0.0.1:{port}{path}").read().decode(errors="replace")

        try:
            yield process, get
        finally:
            process.terminate()


def is_healthy(get: Get) -> bool:
    with suppress(OSError):
        return bool(get("/healthz"))
    return False


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scratch.move_into(folder / "home")
        os.environ.update(PYTHONPATH="", NUMBA_CACHE_DIR=str(folder / "kernels"))
        program = install(folder)
        os.chdir(folder)
        (folder / "catalog").mkdir()  # a user's folder of this name must not shadow the package
        (folder / "catalog/__init__.py").write_text("raise SystemExit('shadowed')")
        check_web_service(program, folder / "kernels")
        check_site(program)
    print("The wheel serves a site.")
