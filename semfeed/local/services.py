"""The processes that make up a site: web server, workers and scheduler."""

import os

from semfeed.local import StartupError
from semfeed.local.children import PYTHON, Child, python_env
from semfeed.local.home import home, private_dir

CELERY = ("celery", "--app", "semfeed.celery", "--quiet")
# Their arrays are small, so a thread pool in each process would only fight over the cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def site_env() -> dict[str, str]:
    defaults = {"DJANGO_SETTINGS_MODULE": "semfeed.settings", "PYTHONUNBUFFERED": "1"}
    return defaults | python_env() | {"SEMFEED_HOME": str(home())}


def web(address: str, port: int) -> Child:
    workers = os.environ.get("SEMFEED_WEB_WORKERS") or "2"
    if not (workers.isdecimal() and int(workers) > 0):
        raise StartupError(f"SEMFEED_WEB_WORKERS must be a number from 1 up, not {workers!r}.")
    granian = (
        f"granian --interface wsgi --host {address} --port {port} --no-ws --workers {workers}"
        " --blocking-threads 4 --respawn-failed-workers --workers-kill-timeout 3"
    )
    return _service("web", [*granian.split(), "semfeed.wsgi:application"], ONE_THREAD)


def background() -> list[Child]:
    beat = [*CELERY, "beat", "--schedule", str(private_dir("scheduler") / "schedule")]
    return [
        _service("models", _worker("models", "prefork", 2), ONE_THREAD),
        # Threads share one copy of the encoder, which would hang if loaded before a fork.
        _service("encoder", _worker("encoder", "threads", 3), {}),
        # Waiting on other servers and reading uploads must not hold up refits.
        _service("io", _worker("io", "threads", 12), ONE_THREAD),
        _service("scheduler", beat, ONE_THREAD),
    ]


def _worker(queue: str, pool: str, concurrency: int) -> list[str]:
    options = (
        f"--queues {queue} --hostname {queue}@%h --pool {pool} --concurrency {concurrency}"
        " --without-gossip --without-mingle --without-heartbeat"
    )
    return [*CELERY, "worker", *options.split()]


def _service(name: str, module_and_args: list[str], env: dict[str, str]) -> Child:
    # granian and Celery put their working directory on the import path in spite of -P.
    cwd = private_dir("logs")
    return Child(name, [*PYTHON, "-m", *module_and_args], cwd=cwd, env=site_env() | env)
