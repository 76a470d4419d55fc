"""Build the wheel, install it, and serve a site from it outside the checkout.

Run it with the Python of `.venv`, whose dependencies the new environment borrows.
"""

import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import venv
from http.cookiejar import CookieJar
from os import environ
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

CHECKOUT = Path(__file__).resolve().parents[1]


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


def check_site(program: Path, folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    ours = ("SEMFEED_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    env = {name: value for name, value in environ.items() if not name.startswith(ours)}
    env |= {"SEMFEED_HOME": str(folder / "home")}
    (folder / "catalog").mkdir()  # a user's folder of this name must not shadow the package
    (folder / "catalog/__init__.py").write_text("raise SystemExit('shadowed')")
    command = [program, "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as site:
        try:
            assert any("is serving at" in line for line in site.stdout or ())
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
            page = browser.open(f"http://127.0.0.1:{port}/").read().decode()
            assert page.count("<article") == 12
            assets = re.findall(r'"(/(?:static|assets)/[^"#]+)', page)
            assert assets
            for path in [*assets, "/accounts/login/", "/static/admin/css/base.css"]:
                assert browser.open(f"http://127.0.0.1:{port}{path}").status == 200
        finally:
            site.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_site(install(Path(scratch)), Path(scratch))
    print("The wheel serves a site.")
