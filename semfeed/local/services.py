"""The processes that make up a site: web server, workers and scheduler."""

import os

from semfeed.local import StartupError
from semfeed.local.children import PYTHON, Child, python_env
from semfeed.local.home import home, private_dir

# Their arrays are small, so a thread pool in each process would only fight over the cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def site_env() -> dict[str, str]:
    defaults = {"DJANGO_SETTINGS_MODULE": "semfeed.settings", "PYTHONUNBUFFERED": "1"}
    return defaults | python_env() | {"SEMFEED_HOME": str(home())}


def web(address: str, port: int) -> Child:
    workers = os.environ.get("SEMFEED_WEB_WORKERS") or "2"
    if not (workers.isdecimal() and int(workers) > 0):
        raise StartupError(f"SEMFEED_WEB_WORKERS must be a number from 1 up, not {workers!r}.")
    return _service(
        "web",
        ["granian", "--interface=wsgi", f"--host={address}", f"--port={port}", "--no-ws"]
        + [f"--workers={workers}", "--blocking-threads=4", "--respawn-failed-workers"]
        + ["--workers-kill-timeout=3", "semfeed.wsgi:application"],
        ONE_THREAD,
    )


def background() -> list[Child]:
    celery = ["celery", "--app=semfeed.celery", "--quiet"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return [
        _service(
            "models",
            [*worker, "--queues=models", "--hostname=models@%h", "--concurrency=2"],
            ONE_THREAD,
        ),
        # Threads share one copy of the encoder, which hangs if it is loaded before a fork.
        _service(
            "encoder",
            [*worker, "--queues=encoder", "--hostname=encoder@%h", "--concurrency=3"]
            + ["--pool=threads"],
            {},
        ),
        _service(
            "scheduler",
            [*celery, "beat", f"--schedule={private_dir('scheduler') / 'schedule'}"],
            ONE_THREAD,
        ),
    ]


def _service(name: str, module_and_args: list[str], env: dict[str, str]) -> Child:
    # granian and Celery put their working directory on the import path in spite of -P.
    cwd = private_dir("logs")
    return Child(name, [*PYTHON, "-m", *module_and_args], cwd=cwd, env=site_env() | env)
