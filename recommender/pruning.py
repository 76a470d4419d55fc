"""Keeping storage bounded."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now

from accounts import sql
from accounts.models import User
from catalog.models import Event
from recommender.models import ServedPage, Subject

PAGES_KEPT = timedelta(days=7)
ANONYMOUS_PAGES_KEPT = timedelta(days=1)
# As long as a guest's cookie lasts, so nobody can come back for what goes.
GUESTS_KEPT = timedelta(seconds=settings.SESSION_COOKIE_AGE)
BATCH = 1000


def prune() -> None:
    _prune_pages()
    _prune_guests()
    SessionStore.clear_expired()
    # Django's cache would keep these, and the addresses in their keys, until it is full.
    sql.rows("DELETE FROM accounts_rate_limit WHERE expires < now()")


def _prune_pages() -> None:
    """Whole visits go, once their first page is old."""
    for anonymous, age in ((True, ANONYMOUS_PAGES_KEPT), (False, PAGES_KEPT)):
        old = ServedPage.objects.filter(user__isnull=anonymous, served_at__lt=Now() - age)
        ServedPage.objects.filter(visit__in=old.values("visit")).delete()


def _prune_guests() -> None:
    since = Now() - GUESTS_KEPT
    idle = User.objects.filter(
        ~Exists(Event.objects.filter(user=OuterRef("pk"), timestamp__gt=since)),
        ~Q(last_login__gt=since),
        email=None,
        external_id=None,
        date_joined__lt=since,
    )
    while batch := list(idle.values_list("pk", flat=True)[:BATCH]):
        # Those who never came back still count in an experiment.
        Subject.objects.filter(user__in=batch).update(user=None)
        User.objects.filter(pk__in=batch).delete()
