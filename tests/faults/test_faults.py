"""Each part of a site under load is killed, flushed or frozen in turn."""

import os
import signal
from datetime import datetime

import pytest
import redis

from tests.faults.load import Reader
from tests.local.processes import descendants, frozen, wait_for

RECOVERY_SECONDS = 120


@pytest.fixture
def readers(site, request):
    """After the test, all that these readers were told must have been true."""
    name = request.node.name.replace("[", "-").replace("]", "")
    readers = [Reader(site, site.key, f"{name}-{number}") for number in range(3)]
    for reader in readers:
        reader.start()
    keep_reading(readers)
    yield readers
    keep_reading(readers)
    for reader in readers:
        reader.stop()
    for reader in readers:
        assert all(len(scroll) == len(set(scroll)) for scroll in reader.scrolls)
        events = site.request(f"/api/events?user={reader.user}&page_size=1000", key=site.key)[1]
        stored = [
            (event["item"], datetime.fromisoformat(event["timestamp"]).timestamp())
            for event in events["results"]
        ]
        assert stored[::-1] == reader.acknowledged
    add_item(site, name)
    wait_for(lambda: work_left(site) == 0, RECOVERY_SECONDS)


def keep_reading(readers, pages=6):
    goals = [reader.pages + pages for reader in readers]
    wait_for(
        lambda: all(reader.pages >= goal for reader, goal in zip(readers, goals, strict=True)),
        RECOVERY_SECONDS,
    )


def failures(readers):
    return {status for reader in readers for status in reader.failures}


def add_item(site, title):
    assert site.request("/api/items", [{"title": title}], site.key)[0] == 200


def work_left(site):
    return site.ask(
        """SELECT (SELECT count(*) FROM catalog_item WHERE NOT embedded)
           + count(*) FROM recommender_profile WHERE fitted_version < history_version"""
    )


def family(site, text):
    pid = site.find(text)
    return [pid, *descendants(pid)]


def keeper_of(site, server):
    return site.find(f"keeper {server}")


def test_redis_is_killed(site, readers):
    with frozen(keeper_of(site, "redis")):
        site.kill("redis-server")
        keep_reading(readers)
    assert not failures(readers)


def test_redis_is_flushed(site, readers):
    for _ in range(3):
        redis.Redis(unix_socket_path=f"{site.sockets}/redis/redis.sock").flushall()
        keep_reading(readers, 2)
    assert not failures(readers)


def test_redis_is_frozen(site, readers):
    with frozen(site.find("redis-server")):
        keep_reading(readers)
    assert not failures(readers)


def test_workers_are_frozen_and_then_killed(site, readers):
    workers = [*family(site, "--queues models"), *family(site, "--queues encoder")]
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    add_item(site, "Added while the workers were away")
    keep_reading(readers)
    assert work_left(site) > 0
    site.kill("--queues models")
    site.kill("--queues encoder")
    assert not failures(readers)


def test_the_web_server_is_killed(site, readers):
    site.kill("granian")
    wait_for(lambda: failures(readers))
    keep_reading(readers)
    assert failures(readers) == {0}


def test_postgres_is_killed(site, readers):
    with frozen(keeper_of(site, "postgres")):
        for pid in family(site, "bin/postgres"):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: failures(readers))
        assert [site.request(path)[0] for path in ("/healthz", "/")] == [503, 503]
    keep_reading(readers)
    assert failures(readers) == {503}
