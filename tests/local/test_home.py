from concurrent.futures import ThreadPoolExecutor

import pytest

from semfeed.local import StartupError, home, logs


def test_racers_agree_on_one_private_secret(own_home):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: home.secret_key(), range(8)))
    assert [len(key) >= 50 for key in keys] == [True]
    assert [(path.name, path.stat().st_mode & 0o777) for path in own_home.iterdir()] == [
        ("secret_key", 0o600)
    ]


def test_each_home_has_its_own_secret(own_home, monkeypatch):
    first = home.secret_key()
    monkeypatch.setenv("SEMFEED_HOME", str(own_home / "other"))
    assert home.secret_key() != first


def test_given_settings_need_no_home(own_home, monkeypatch):
    for name in ("DATABASE_URL", "REDIS_URL", "SEMFEED_SECRET_KEY"):
        monkeypatch.setenv(name, name.lower())
    given = home.database_url(), home.redis_url(), home.secret_key()
    assert given == ("database_url", "redis_url", "semfeed_secret_key")
    assert not own_home.exists()


def test_an_open_home_keeps_its_mode_and_hides_the_servers(own_home):
    own_home.mkdir()
    own_home.chmod(0o755)
    assert home.socket_dir().stat().st_mode & 0o777 == 0o700
    assert own_home.stat().st_mode & 0o777 == 0o755


def test_a_home_that_is_a_file_is_named(own_home):
    own_home.touch()
    with pytest.raises(StartupError, match="Set SEMFEED_HOME"):
        home.home()


def test_a_full_log_rotates_under_its_writer(own_home, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 5)
    log = logs.path("web")
    with log.open("ab", buffering=0) as writer:
        writer.write(b"older lines")
        logs.rotate(log)
        writer.write(b"new")
        logs.rotate(log)
    assert (log.read_text(), log.with_name("web.log.1").read_text()) == ("new", "older lines")
