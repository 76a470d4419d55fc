import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import environ
import psycopg
import pytest
import redis

from semfeed.local import StartupError, home, postgres, programs
from semfeed.local.children import PYTHON, python_env
from semfeed.local.scratch import free_port
from semfeed.local.servers import running
from tests.local.processes import descendants, survivors, wait_for

HOLD = "from semfeed.local.servers import running\nwith running(): input('up\\n')"


def sql(statement):
    url = environ.Env.db_url_config(home.database_url())
    address = {"host": url["HOST"], "port": url["PORT"], "user": url["USER"], "dbname": url["NAME"]}
    with psycopg.connect(**address, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone() if cursor.description else None


def redis_pid():
    with redis.from_url(home.redis_url()) as client:
        return client.info()["process_id"]


def postgres_pid():
    return int((home.home() / "servers/postgres/postmaster.pid").read_text().split()[0])


@contextmanager
def other_user():
    """Another process, inside `running()` until it reads a line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PYTHON, "-c", HOLD], env=python_env(), **pipes) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.communicate("\n")


def test_servers_work_in_a_long_and_awkward_home(own_home, monkeypatch):
    monkeypatch.setenv("SEMFEED_HOME", str(own_home / f"Zoë's site, 100% {'x' * 150}"))
    with running():
        sql("CREATE EXTENSION vector")
        sql("CREATE DATABASE other")
        assert sql("SELECT lower('ÉΩ'), 'Ü' ILIKE 'ü'") == ("éω", True)
        assert sql("SHOW listen_addresses") == ("",)
        assert sql("SHOW synchronous_commit") == sql("SHOW fsync") == ("on",)
        pids = {postgres_pid(), redis_pid()}
    assert not survivors(pids)
    assert own_home.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(sys.platform != "linux", reason="Containers run Linux")
def test_postgres_needs_no_room_in_dev_shm(own_home):
    with running():
        segments = Path(f"/proc/{postgres_pid()}/maps").read_text()
    assert "SYSV" in segments
    assert "/dev/shm" not in segments


def test_servers_stay_until_the_last_user_leaves(own_home):
    with ExitStack() as stack:
        users = [stack.enter_context(other_user()) for _ in range(3)]
        assert [user.stdout.readline() for user in users] == ["up\n"] * 3
        pids = {postgres_pid(), redis_pid()}
        with running():
            stack.close()
            assert sql("SELECT 1") == (1,)
            assert survivors(pids) == pids
    assert not survivors(pids)


def test_servers_stop_when_their_only_user_is_killed(own_home):
    with other_user() as user:
        user.stdout.readline()
        started = descendants(user.pid)
        assert postgres_pid() in started
        user.kill()
        user.wait()
    wait_for(lambda: not survivors(started))


def test_killed_servers_come_back_with_their_data(own_home):
    with running():
        sql("CREATE TABLE kept AS SELECT 7")
        killed = {postgres_pid(), redis_pid()}
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not survivors(killed))
        with running():
            assert sql("TABLE kept") == (7,)
            assert redis_pid() not in killed


def test_a_start_after_a_power_cut_finds_its_data(own_home):
    with other_user() as user:
        user.stdout.readline()
        sql("CREATE TABLE kept AS SELECT 7")
        started = [user.pid, *descendants(user.pid)]
        for how in (signal.SIGSTOP, signal.SIGKILL):
            for pid in started:
                subprocess.run(["kill", f"-{how.value}", str(pid)], capture_output=True)
        user.wait()
    assert (own_home / "servers/postgres/postmaster.pid").exists()
    with running():
        assert sql("TABLE kept") == (7,)


def test_a_server_that_cannot_start_says_why(own_home):
    postgres.prepare()
    (own_home / "servers/postgres/postgresql.auto.conf").write_text("no_such_setting = 1\n")
    with pytest.raises(StartupError, match="no_such_setting"), running():
        pass


def test_outside_servers_replace_the_private_ones(own_home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgresql:///elsewhere")
    with running():
        assert redis_pid()
    assert [path.name for path in (own_home / "servers").iterdir()] == ["redis"]


def test_a_failed_download_is_not_taken_for_an_install(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "cache_dir", lambda: tmp_path)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    with pytest.raises(StartupError, match="try again"):
        programs.program("postgres")
    assert not list(tmp_path.glob("*/finished"))
