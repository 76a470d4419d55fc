"""Thin Celery wrappers."""

from celery import shared_task

from accounts import sql
from recommender.editorial import replay_jobs, rollup

SECONDS_BETWEEN_RUNS = {"roll_up_pages": 10, "run_replay": 3}


@shared_task
def roll_up_pages() -> None:
    with sql.exclusive(rollup.LOCK, wait=False) as held:
        if held and rollup.is_due():
            rollup.roll_up()


@shared_task
def run_replay() -> None:
    replay_jobs.run_pending()
