"""The commands of docker-compose.yml, two of each, on shared servers and with no shared disk."""

import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.local.processes import wait_for
from tests.local.site import Site

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
HOLD_SERVERS = """
import time
from semfeed.local import home
print(home.database_url(), home.redis_url(), flush=True)
time.sleep(900)
"""
TOKEN = "metrics token"


def command_of(service):
    return [
        part.replace("0.0.0.0", "127.0.0.1") for part in COMPOSE["services"][service]["command"]
    ]


def stop_together(processes):
    for process in processes:
        process.terminate()
    for process in processes:
        process.wait(60)


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    with ExitStack() as stack:
        holder = Site(folder / "servers").spawn(
            "shell", "-v0", "-c", HOLD_SERVERS, stdout=subprocess.PIPE, text=True
        )
        running = []
        stack.callback(stop_together, [holder])
        stack.callback(stop_together, running)
        database, redis = holder.stdout.readline().split()
        shared = {
            "DATABASE_URL": database,
            "REDIS_URL": redis,
            "SEMFEED_SECRET_KEY": "k" * 50,
            "SEMFEED_DEMO": "0",
            "SEMFEED_WEB_WORKERS": "1",
            "SEMFEED_METRICS_TOKEN": TOKEN,
        }
        pair = [Site(folder / f"web-{number}", **shared) for number in range(2)]
        assert "/setup/" in pair[0].run(*command_of("prepare"))
        for number, web in enumerate(pair):
            running.append(web.spawn(*command_of("web"), "--port", web.port))
            for name in ("worker", "encoder", "io", "scheduler"):
                running.append(Site(folder / f"{name}-{number}", **shared).spawn(*command_of(name)))
        key = pair[1].run("api_key", "shared").strip()
        for web in pair:
            web.key = key
            wait_for(web.is_healthy, 180)
        yield pair


def gauge(web, name):
    text = web.request("/metrics", key=TOKEN)[1]
    return sum(float(value) for value in re.findall(rf"^semfeed_{name} (\S+)", text, re.M))


@pytest.fixture(scope="module")
def catalog(machines):
    first, second = machines
    rows = [{"id": str(n), "title": f"The number {n}", "category": f"c{n % 4}"} for n in range(60)]
    first.request("/api/items", rows, first.key)
    wait_for(lambda: gauge(second, "items_served") == 60, 180)


def test_a_scroll_goes_on_from_one_web_server_to_the_other(machines, catalog):
    served, path = [], "/api/feed?user=a"
    for web in machines * 2:
        page = web.request(path, key=web.key)[1]
        served += [result["id"] for result in page["results"]]
        web.request("/api/events", [{"user": "a", "item": served[-1]}], web.key)
        path = page["next"].removeprefix(web.url)
    assert len(set(served)) == 40
    wait_for(lambda: gauge(machines[0], "refits_waiting") == 0, 120)


def test_a_file_uploaded_to_one_machine_is_imported_by_another(machines):
    first, second = machines
    watch = {
        "header": "YouTube",
        "title": "Watched Why tides turn",
        "titleUrl": "https://www.youtube.com/watch?v=aaaaaaaaaaa",
        "time": "2024-01-01T10:00:00.000Z",
    }
    assert first.request("/api/takeout?user=t", [watch], first.key)[0] == 202
    events = wait_for(
        lambda: second.request("/api/events?user=t", key=second.key)[1]["results"], 180
    )
    assert [event["item"] for event in events] == ["youtube:aaaaaaaaaaa"]


def test_metrics_need_their_token_and_cover_both_web_servers(machines):
    assert machines[0].request("/metrics")[0] == 401
    assert machines[0].request("/metrics", key=machines[0].key)[0] == 401
    for web in machines:
        web.request("/api/events?user=b", key="wrong")
    refused = re.escape('request_seconds_count{route="/api/events",status="401"}')
    wait_for(lambda: gauge(machines[0], refused) == 2)


@pytest.mark.parametrize("service", ["web", "worker", "encoder", "io"])
def test_a_health_check_passes_on_a_healthy_service(machines, catalog, service):
    web = machines[0]
    form, *words = COMPOSE["services"][service]["healthcheck"]["test"]
    line = (words[0] if form == "CMD-SHELL" else shlex.join(words)).replace("$$", "$")
    env = web.env | {"PATH": f"{Path(sys.executable).parent}:{web.env['PATH']}"}
    subprocess.run(line.replace(":8000", f":{web.port}"), shell=True, env=env, check=True)


def test_a_service_needs_shared_settings(tmp_path):
    assert "Set DATABASE_URL and REDIS_URL" in Site(tmp_path).attempt("service", "web").stderr


def test_compose_has_no_default_secret():
    text = yaml.safe_dump(COMPOSE, width=1000)
    for name in ("POSTGRES_PASSWORD", "SEMFEED_SECRET_KEY"):
        assert set(re.findall(rf"{name}: (\S+)", text)) == {f"${{{name}:?set"}
