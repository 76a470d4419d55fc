"""Thin Celery wrappers."""

from celery import shared_task

from accounts import sql
from recommender import pruning, refits, replays, tallies

SECONDS_BETWEEN_RUNS = {
    "refit_readers": 1,
    "tally_events": 2,
    "learn_site": 60,
    "prune": 3600,
}
# Short, so that a backlog of refits leaves room for the other tasks.
REFIT_SECONDS = 3


@shared_task
def refit_readers() -> None:
    refits.refit_due(REFIT_SECONDS)


@shared_task
def tally_events() -> None:
    with sql.exclusive(tallies.LOCK, wait=False) as held:
        if held and tallies.is_due():
            tallies.update_tallies()


@shared_task
def learn_site() -> None:
    with sql.exclusive(replays.LOCK, wait=False) as held:
        if held and replays.claim_learning():
            replays.learn()


@shared_task
def prune() -> None:
    pruning.prune()
