import signal

import pytest

from semfeed.local.scratch import free_port
from tests.local.processes import descendants, survivors, wait_for
from tests.local.site import Site

CHILDREN = [
    "granian",
    "--queues models",
    "--queues encoder",
    " beat ",
    "redis-server",
    "bin/postgres",
]


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), SEMFEED_DEMO="0") as site:
        yield site


@pytest.fixture
def site(shared_site):
    return shared_site if shared_site.process.poll() is None else shared_site.start()


def test_a_command_works_beside_the_site(site):
    key = site.run("api_key", "beside").strip()
    assert site.request("/api/feed?user=ada", key=key)[0] == 200


def test_a_second_start_names_the_first(site):
    result = site.attempt("--port", free_port())
    assert result.returncode == 1
    assert f"already running at {site.url}" in result.stderr
    assert site.is_healthy()


def test_every_child_is_restarted_and_leaves_no_orphan(site):
    doomed = set()
    for name in CHILDREN:
        doomed |= {*descendants(site.find(name)), site.kill(name)}
    wait_for(lambda: not survivors(doomed))
    wait_for(lambda: all(site.find(name) for name in CHILDREN))
    wait_for(site.is_healthy, 60)


def test_the_next_start_works_after_kill_9(site):
    started = site.processes()
    site.stop(signal.SIGKILL)
    wait_for(lambda: not survivors(started))
    assert site.start().is_healthy()


def test_stopping_leaves_no_process(site):
    started = site.processes()
    assert site.stop() == 0
    assert not survivors(started)
    assert "Traceback" not in site.output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP])
def test_a_start_can_be_interrupted(tmp_path, how):
    site = Site(tmp_path, SEMFEED_DEMO="0")
    site.process = site.spawn("--port", site.port)
    try:
        wait_for(lambda: site.find("prepare_site"))
        started = site.processes()
    finally:
        status = site.stop(how)
    assert status == 0
    assert not survivors(started)
