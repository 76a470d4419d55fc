"""The processes that make up a site: web server, workers and scheduler."""

import os
import subprocess
from typing import NoReturn

from semfeed.local import StartupError
from semfeed.local.children import PYTHON, Child, python_env
from semfeed.local.home import home, private_dir

CELERY = ("celery", "--app", "semfeed.celery", "--quiet")
# Their arrays are small, so a thread pool in each process would only fight over the cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc would keep a heap for each thread, each as large as its largest request.
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
WORKERS = {
    # One process is left for refits while the site both learns and tallies.
    "models": ("prefork", 3, ONE_THREAD),
    # Threads share one copy of the encoder, which would hang if loaded before a fork.
    "encoder": ("threads", 3, {}),
    # Waiting on other servers and reading uploads must not hold up refits.
    "io": ("threads", 12, ONE_THREAD),
}


def site_env() -> dict[str, str]:
    return {"PYTHONUNBUFFERED": "1"} | python_env() | {"SEMFEED_HOME": str(home())}


def web(address: str, port: int) -> Child:
    workers = os.environ.get("SEMFEED_WEB_WORKERS") or "2"
    if not (workers.isdecimal() and int(workers) > 0):
        raise StartupError(f"SEMFEED_WEB_WORKERS must be a number from 1 up, not {workers!r}.")
    granian = (
        f"granian --interface wsgi --host {address} --port {port} --no-ws --workers {workers}"
        " --blocking-threads 4 --respawn-failed-workers --workers-kill-timeout 3"
    )
    return _service("web", [*granian.split(), "semfeed.wsgi:application"], ONE_THREAD | ONE_HEAP)


def compile_kernels() -> None:
    """In a process apart, since a web process that compiled them would keep the memory it took."""
    loading = _service("kernels", ["semfeed.wsgi"], ONE_THREAD)
    if subprocess.call(loading.command, **loading.options):
        raise StartupError("The web server was not started, for the reason above.")


def background() -> list[Child]:
    return [*map(worker, WORKERS), scheduler()]


def worker(queue: str) -> Child:
    pool, concurrency, env = WORKERS[queue]
    options = (
        f"--queues {queue} --hostname {queue}@%h --pool {pool} --concurrency {concurrency}"
        " --without-gossip --without-mingle --without-heartbeat"
    )
    return _service(queue, [*CELERY, "worker", *options.split()], env)


def scheduler() -> Child:
    # The schedule is kept in memory, so no kill can leave a broken file behind.
    beat = [*CELERY, "beat", "--scheduler", "celery.beat:Scheduler"]
    return _service("scheduler", beat, ONE_THREAD)


def become(service: Child) -> NoReturn:
    """Run one service in place of this process, for a container or another supervisor."""
    os.chdir(service.options["cwd"])
    os.execve(service.command[0], service.command, service.options["env"])


def _service(name: str, module_and_args: list[str], env: dict[str, str]) -> Child:
    # granian and Celery put their working directory on the import path in spite of -P.
    cwd = private_dir("logs")
    return Child(name, [*PYTHON, "-m", *module_and_args], cwd=cwd, env=site_env() | env)
