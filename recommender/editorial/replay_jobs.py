"""Replays that editors ask for, run by a worker one at a time."""

import logging

from django.db import OperationalError

from accounts import sql
from recommender.models.editorial import Replay

MOST_ATTEMPTS = 3
REPORTS_KEPT = 5

log = logging.getLogger(__name__)


def request_replay() -> None:
    """Does nothing if one is pending already."""
    Replay.objects.bulk_create([Replay()], ignore_conflicts=True)


def run_pending() -> None:
    """A killed worker lets go of the lock, so the next run takes its replay up again."""
    pending = Replay.objects.filter(pending=True)
    if not pending.exists():
        return
    from recommender import replays  # brings matplotlib with it

    with sql.exclusive(replays.LOCK, wait=False) as held:
        if not held or (replay := pending.first()) is None:
            return
        pending.update(attempts=replay.attempts + 1)
        try:
            if replay.attempts >= MOST_ATTEMPTS:
                raise ValueError(
                    f"The worker stopped {MOST_ATTEMPTS} times during this replay. "
                    "It may have run out of memory."
                )
            pending.update(pending=False, report=replays.evaluate_site())
        except OperationalError:
            raise
        except ValueError as error:
            pending.update(pending=False, error=str(error))
        except Exception as error:
            log.exception("Could not replay the log")
            pending.update(pending=False, error=f"The replay failed: {error!r}")
        Replay.objects.exclude(pk__in=Replay.objects.order_by("-pk")[:REPORTS_KEPT]).delete()
