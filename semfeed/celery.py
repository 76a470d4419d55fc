"""The Celery app, and when each task runs.

What is left to do is kept in PostgreSQL, and tasks come round to look for it. So no request
waits for the broker, and a lost message costs one tick.
"""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "semfeed.settings")

SECONDS_BETWEEN_RUNS = {
    "refit_readers": 1,
    "embed_items": 1,
    "tally_events": 2,
    "prune_pages": 3600,
}

app = Celery("semfeed", include=["recommender.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.conf.beat_schedule = {
    name: {
        "task": f"recommender.tasks.{name}",
        "schedule": seconds,
        "options": {"expires": seconds + 5},  # a worker that was away skips the missed ticks
    }
    for name, seconds in SECONDS_BETWEEN_RUNS.items()
}
