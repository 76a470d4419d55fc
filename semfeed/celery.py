"""The Celery app.

What is left to do is kept in PostgreSQL, and tasks come round to look for it. So no request
waits for the broker, and a lost message costs one tick.
"""

import os
from importlib import import_module
from typing import Any

from celery import Celery
from celery.signals import beat_init, task_prerun
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "semfeed.settings")

# Each names its periodic tasks in SECONDS_BETWEEN_RUNS.
TASK_MODULES = [
    "catalog.sources.tasks",
    "catalog.uploads.tasks",
    "recommender.editorial.tasks",
    "recommender.indexing.tasks",
    "recommender.tasks",
]

app = Celery("semfeed", include=TASK_MODULES)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.worker_max_memory_per_child = 500_000  # KB; gives back what a replay took
# Celery would open a database connection for every tick. `reconnect` replaces broken ones.
app.conf.update(CELERY_DB_REUSE_MAX=10_000)
app.set_default()


@task_prerun.connect
def reconnect(**kwargs: Any) -> None:
    close_old_connections()


@beat_init.connect
def schedule_tasks(sender: Any, **kwargs: Any) -> None:
    sender.scheduler.merge_inplace(
        {
            f"{module}.{name}": {
                "task": f"{module}.{name}",
                "schedule": seconds,
                "options": {"expires": seconds + 5},  # a worker that was away skips missed ticks
            }
            for module in TASK_MODULES
            for name, seconds in import_module(module).SECONDS_BETWEEN_RUNS.items()
        }
    )
