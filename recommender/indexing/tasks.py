"""Thin Celery wrappers, for the worker that holds the encoder."""

from celery import shared_task

from accounts import sql
from catalog import embed
from recommender import indexing
from recommender.indexing import categorising, space
from recommender.separation import separate

SECONDS_BETWEEN_RUNS = {"embed_items": 1, "reconsider_categories": 300}


@shared_task
def reconsider_categories() -> None:
    """Editors add examples without anything being embedded."""
    with sql.exclusive(indexing.LOCK, wait=False) as held:
        if held:
            categorising.reconsider()


@shared_task
def embed_items() -> None:
    with sql.exclusive(indexing.LOCK, wait=False) as held:
        if held:
            indexing.load_encoder()  # loaded on the first tick, so that it is ready when needed
            indexing.embed_waiting()


@shared_task(ignore_result=False)
def order_texts(texts: list[str]) -> tuple[list[int], float]:
    with embed.using(space.model_in_use()):
        return separate(embed.encode(texts))
