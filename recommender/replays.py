"""Replaying the site's own log: to report on it, and to learn the site's weights from it."""

from datetime import timedelta

from django.db.models import F, Max
from django.db.models.functions import Now

from catalog.models import Event
from recommender.evaluation import learning
from recommender.evaluation.evaluate import evaluate
from recommender.models import SiteState
from recommender.store.datasets import load_dataset
from recommender.store.state import load_site_model, load_state

# Held by either job, so that the two take at most one model worker from the refits.
LOCK = "replay"
EVALUATED_EVENTS = 2_000_000
UNWATCHED_ITEMS = 50_000
# The site learns again after this many new events, and at most this often.
NEW_EVENTS, REST = 500, timedelta(hours=1)


def evaluate_site() -> str:
    """The HTML report. Raises ValueError if the log is too short to test on."""
    from recommender.evaluation import html_report  # imports matplotlib

    return html_report.render(evaluate(load_dataset(EVALUATED_EVENTS)))


def claim_learning() -> bool:
    """Whether it is time to learn. If it is, it will not be again for a while."""
    latest = Event.objects.aggregate(id=Max("id"))["id"] or 0
    due = SiteState.objects.filter(learned_through__lte=latest - NEW_EVENTS)
    return bool(due.exclude(next_learning_at__gt=Now()).update(next_learning_at=Now() + REST))


def learn() -> None:
    """A part of the model is replaced only by one that predicts held-out events better."""
    latest = Event.objects.aggregate(id=Max("id"))["id"] or 0
    current = load_site_model(load_state(None).site_version)
    learned = learning.learn_site(load_dataset(learning.MOST_EVENTS, UNWATCHED_ITEMS), current)
    if learned is not current:
        SiteState.objects.update(
            parameters=learned.to_numbers(), parameters_version=F("parameters_version") + 1
        )
    SiteState.objects.update(learned_through=latest)
