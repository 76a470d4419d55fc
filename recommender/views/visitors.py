"""Who is reading: an account, a guest, or a visitor of whom nothing is stored yet."""

import re
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models.functions import Now
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from accounts import sql
from accounts.models import User
from recommender.merging import merge_users
from recommender.models import ServedPage
from recommender.pruning import ANONYMOUS_PAGES_KEPT
from recommender.store import served
from recommender.views.guest_limit import count_new_guest

GUEST, LAST_SEEN = "guest", "last_seen"  # in the session
VISITS = "visits"  # a cookie: the latest visits that this browser began with no user
VISITS_REMEMBERED = 8
DOUBLE_CLICK = timedelta(seconds=10)
_ROBOT = re.compile(r"(?<!cu)bot\b|crawl|spider|slurp|preview|externalhit", re.IGNORECASE)


def reader_id(request: HttpRequest) -> int | None:
    if request.user.pk:
        return request.user.pk
    guest, today = _guest_id(request), date.today().isoformat()
    if guest and request.session.get(LAST_SEEN) != today:
        request.session[LAST_SEEN] = today  # renews the cookie, which is all that a guest has
        User.objects.filter(pk=guest).update(last_login=Now())
    return guest


def ensure_reader(request: HttpRequest) -> int:
    """The reader, who becomes a guest now if need be. Call it only for a real action."""
    if known := reader_id(request):
        return known
    with transaction.atomic():
        # The second click of two arrives before the first has set its cookie.
        begun = ServedPage.objects.select_for_update().filter(visit__in=own_visits(request))
        owners = list(begun.order_by("pk").values_list("user", flat=True))
        just_made = User.objects.filter(
            pk__in=owners, email=None, external_id=None, date_joined__gt=Now() - DOUBLE_CLICK
        )
        if not (guest := just_made.first()):
            count_new_guest(request)
            guest = User.objects.create()
        _adopt_visits(request, guest.pk)
    request.session[GUEST] = guest.pk
    return guest.pk


def own_visits(request: HttpRequest) -> list[str]:
    """The newest first."""
    visits = request.get_signed_cookie(VISITS, "")
    return visits.split(".") if visits else []


def remember_visit(request: HttpRequest, response: HttpResponse, visit: str) -> None:
    response.set_signed_cookie(
        VISITS,
        ".".join([visit, *own_visits(request)][:VISITS_REMEMBERED]),
        max_age=ANONYMOUS_PAGES_KEPT,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def is_a_click(request: HttpRequest) -> bool:
    """Not a prefetch, a link preview or a crawler."""
    purpose = "".join(request.headers.get(name, "") for name in ("Sec-Purpose", "Purpose", "X-Moz"))
    robot = _ROBOT.search(request.headers.get("User-Agent", ""))
    return request.method == "GET" and "prefetch" not in purpose and not robot


def came_from_here(request: HttpRequest) -> bool:
    """Whether a browser that keeps cookies followed a link on one of this site's pages."""
    referrer = request.headers.get("Referer", "").partition("://")[2]
    is_ours = referrer.startswith(f"{request.get_host()}/")
    return is_ours and settings.CSRF_COOKIE_NAME in request.COOKIES


@receiver(user_logged_in)
def bring_the_guest_along(request: HttpRequest, user: User, **_: Any) -> None:
    if guest := _guest_id(request):
        merge_users(guest, user.pk)
    request.session.pop(GUEST, None)
    _adopt_visits(request, user.pk)


def _guest_id(request: HttpRequest) -> int | None:
    """None as well for a guest who has since been pruned."""
    guest = request.session.get(GUEST)
    statement = """SELECT id FROM accounts_user
                   WHERE id = %(id)s::int8 AND email IS NULL AND external_id IS NULL"""
    return guest if guest and sql.rows(statement, {"id": guest}) else None


def _adopt_visits(request: HttpRequest, user_id: int) -> None:
    for visit in own_visits(request):
        served.adopt(visit, user_id)
