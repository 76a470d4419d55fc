"""Thin Celery wrappers."""

from threading import Lock

from celery import shared_task

from catalog.sources.polling import Poller

SECONDS_BETWEEN_RUNS: dict[str, float] = {"poll_sources": 1}

_poller = Poller()
_in_use = Lock()  # so that sources never take more than one of the queue's threads


@shared_task
def poll_sources() -> None:
    if _in_use.acquire(blocking=False):
        try:
            _poller.tick()
        finally:
            _in_use.release()
