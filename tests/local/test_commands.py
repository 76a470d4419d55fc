import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from semfeed.local.home import CHECKOUT
from semfeed.local.scratch import free_port
from tests.local.site import Site


def test_commands_race_to_migrate_a_new_home(tmp_path):
    site = Site(tmp_path / "home")
    (tmp_path / "catalog.py").write_text("raise SystemExit('shadowed')")
    with ThreadPoolExecutor() as pool:
        keys = list(pool.map(lambda name: site.run("api_key", name, cwd=tmp_path), "ab"))
    assert [len(key.split()) for key in keys] == [1, 1]
    assert keys[0] != keys[1]
    assert not (site.home / "servers/postgres/postmaster.pid").exists()


def test_manage_py_leaves_migrating_to_its_user(tmp_path):
    command = [sys.executable, CHECKOUT / "manage.py", "showmigrations", "auth"]
    output = subprocess.check_output(command, env=Site(tmp_path).env, text=True)
    assert "[ ] 0001_initial" in output


def test_a_mistyped_command_starts_no_server(tmp_path):
    result = Site(tmp_path).attempt("api_kye")
    assert result.returncode == 1
    assert "Did you mean api_key?" in result.stderr
    assert not (tmp_path / "servers/postgres").exists()


def test_the_benchmark_leaves_the_users_site_alone(tmp_path):
    site = Site(tmp_path / "home", DATABASE_URL="not even read", TMPDIR=str(tmp_path))
    assert "No part is called nothing" in site.attempt("benchmark", "nothing").stderr
    assert not list(tmp_path.iterdir())


def test_a_taken_port_is_refused_before_any_server_starts(tmp_path):
    site = Site(tmp_path)
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        result = site.attempt("--port", site.port)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Cannot listen on 127.0.0.1, port {site.port}")
    assert not (tmp_path / "servers").exists()


@pytest.mark.parametrize(
    ("args", "variables", "message"),
    [
        (["--port", "70000"], {}, "from 1 to 65535"),
        (["--port", "{port}"], {"SEMFEED_WEB_WORKERS": "many"}, "SEMFEED_WEB_WORKERS must be"),
        (["api_key", "a"], {"SEMFEED_URL": "feed"}, "SEMFEED_URL"),
        (["api_key", "a"], {"DATABASE_URL": "postgresql://127.0.0.1:{port}/a"}, "Cannot reach"),
    ],
)
def test_bad_settings_get_a_plain_message(tmp_path, args, variables, message):
    port = free_port()
    site = Site(tmp_path, **{name: value.format(port=port) for name, value in variables.items()})
    result = site.attempt(*(arg.format(port=port) for arg in args))
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
