"""Thin Celery wrappers."""

from celery import shared_task

from accounts import sql
from catalog.uploads import jobs, storage
from catalog.youtube import lookups

SECONDS_BETWEEN_RUNS = {"import_uploads": 1, "look_up_videos": 10, "prune_uploads": 600}


@shared_task
def import_uploads() -> None:
    jobs.work()


@shared_task
def look_up_videos() -> None:
    with sql.exclusive("youtube", wait=False) as held:
        if held:
            lookups.look_up_due()


@shared_task
def prune_uploads() -> None:
    storage.prune()
