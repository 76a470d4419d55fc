"""Thin Celery wrappers."""

from celery import shared_task

from accounts import sql
from catalog import embed
from recommender import indexing, pruning, refits, replays, tallies
from recommender.indexing import categorising, space
from recommender.separation import separate

SECONDS_BETWEEN_RUNS = {
    "refit_readers": 1,
    "embed_items": 1,
    "tally_events": 2,
    "learn_site": 60,
    "reconsider_categories": 300,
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
def reconsider_categories() -> None:
    """Editors add examples without anything being embedded."""
    with sql.exclusive(indexing.LOCK, wait=False) as held:
        if held:
            categorising.reconsider()


@shared_task
def prune() -> None:
    pruning.prune()


@shared_task(queue="encoder")
def embed_items() -> None:
    with sql.exclusive(indexing.LOCK, wait=False) as held:
        if held:
            indexing.load_encoder()  # loaded on the first tick, so that it is ready when needed
            indexing.embed_waiting()


@shared_task(queue="encoder", ignore_result=False)
def order_texts(texts: list[str]) -> tuple[list[int], float]:
    with embed.using(space.model_in_use()):
        return separate(embed.encode(texts))
