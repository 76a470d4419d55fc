"""Fitting users again after their histories change."""

import json
import logging
import time
from collections.abc import Iterator
from datetime import timedelta

from django.db import OperationalError
from django.db.models.functions import Now

from accounts import sql
from recommender import planning
from recommender.engine.fitting import fit_reader
from recommender.engine.models import ReaderModel
from recommender.models import Profile
from recommender.store.histories import load_history
from recommender.store.state import State, load_reader_model, load_site_model, load_state

# If the worker dies or the fit fails, the user comes due again after this long.
CLAIM = timedelta(seconds=60)
RETRY_AFTER_ERROR = timedelta(minutes=10)
# Pages are cached only for users who may come for them.
ACTIVE_SECONDS = 86400
# Caching costs several fits, so it stops while an active user has waited this long for theirs.
BEHIND = timedelta(seconds=10)

log = logging.getLogger(__name__)


def refit_due(seconds: float) -> None:
    """Refit users who are due now, until the time is up."""
    deadline = time.monotonic() + seconds
    for user_id in _claim():
        try:
            refit(user_id)
        except OperationalError:
            raise
        except Exception as error:
            log.exception("Could not refit user %s", user_id)
            Profile.objects.filter(user=user_id).update(
                error=repr(error), refit_due_at=Now() + RETRY_AFTER_ERROR
            )
        if time.monotonic() > deadline:
            return


def refit(user_id: int) -> None:
    # The version is read first, so that the history is at least as new as the fit claims.
    state = load_state(user_id)
    last_event = fit(state)
    if last_event and time.time() - last_event < ACTIVE_SECONDS and not _is_behind():
        planning.cache_coming_pages(state)


def fit(state: State) -> float | None:
    """Fit and store. Returns the time of the last event, unless there is none or it was stale."""
    assert state.user_id
    history, model = load_history(state), None
    if len(history.times):
        site = load_site_model(state.site_version)
        model = fit_reader(history, site, time.time(), load_reader_model(state.user_id))
    saved = save_fit(state.user_id, state.history_version, model)
    return float(history.times[-1]) if saved and model else None


def save_fit(user_id: int, history_version: int, model: ReaderModel | None) -> bool:
    """False if a fit of a newer history is stored already."""
    saved = sql.rows(
        """UPDATE recommender_profile SET parameters = %(model)s::jsonb,
               fitted_version = %(version)s::int8, fitted_at = statement_timestamp(), error = '',
               refit_due_at = CASE WHEN history_version > %(version)s::int8 THEN refit_due_at END
           WHERE user_id = %(user)s::int8 AND fitted_version <= %(version)s::int8 RETURNING 1""",
        {
            "user": user_id,
            "version": history_version,
            "model": json.dumps(model.to_numbers()) if model else None,
        },
    )
    return bool(saved)


def _is_behind() -> bool:
    active = Now() - timedelta(seconds=ACTIVE_SECONDS)
    return Profile.objects.filter(
        refit_due_at__lt=Now() - BEHIND, last_event_at__gt=active
    ).exists()


def _claim() -> Iterator[int]:
    """Claim due users one at a time. Three orders take turns, since each alone starves someone."""
    orders = (
        "last_event_at DESC",
        # Those whom one write made due share a time. So a click passes an import, however recent.
        "count(*) OVER (PARTITION BY refit_due_at), last_event_at DESC",
        "refit_due_at",
    )
    due = "SELECT user_id FROM recommender_profile WHERE refit_due_at <= now()"
    # Each order reads the whole backlog, so it is asked once, for more than one call can fit.
    queues = [sql.rows(f"{due} ORDER BY {order} LIMIT 1000") for order in orders]
    for user_id in dict.fromkeys(row[0] for turn in zip(*queues, strict=False) for row in turn):
        # Other workers go through much the same list. `coalesce` rules out the index of those who
        # are due, which the planner takes for empty just after an import, and would read whole.
        if sql.rows(
            """UPDATE recommender_profile SET refit_due_at = now() + %(claim)s
               WHERE user_id = (
                   SELECT user_id FROM recommender_profile
                   WHERE user_id = %(user)s::int8 AND coalesce(refit_due_at <= now(), false)
                   FOR NO KEY UPDATE SKIP LOCKED)
               RETURNING 1""",
            {"claim": CLAIM, "user": user_id},
        ):
            yield user_id
