"""Django's sessions and sign-ins, read by prepared statements: every page begins with them.

A session's key begins with a label for its account, so that the key's index can find them all.
"""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.dispatch import receiver
from django.http import HttpRequest

from accounts import sql
from accounts.models import User


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        found = sql.rows(
            """SELECT session_data FROM django_session
               WHERE session_key = %(key)s AND expire_date > clock_timestamp()""",
            {"key": (self.session_key or "").replace("\0", "")},
        )
        # Django's own way of missing also discards the key.
        return self.decode(found[0][0]) if found else super().load()

    def _get_new_session_key(self) -> str:
        random = super()._get_new_session_key()  # type: ignore[misc]
        return _label(int(self.get(SESSION_KEY, 0))) + random


class AccountBackend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        columns = [field.attname for field in User._meta.fields]
        found = sql.rows(
            f"SELECT {', '.join(columns)} FROM accounts_user WHERE id = %(id)s::int8 AND is_active",
            {"id": user_id},
        )
        return User.from_db("default", columns, found[0]) if found else None


@receiver(user_logged_in)
def label_the_session(request: HttpRequest, **_: Any) -> None:
    request.session.cycle_key()  # Django chose the key before the session named its account


def end_sessions(user_id: int) -> None:
    """Keys that were stored without a label sort before all others, and may be anyone's."""
    candidates = sql.rows(
        """SELECT session_key, session_data FROM django_session
           WHERE session_key ~>=~ %(label)s::text AND session_key ~<~ (%(label)s::text || '~')
           OR session_key ~<~ '~' """,
        {"label": _label(user_id)},
    )
    decode = SessionStore().decode
    theirs = [key for key, data in candidates if decode(data).get(SESSION_KEY) == str(user_id)]
    Session.objects.filter(pk__in=theirs).delete()


def _label(user_id: int) -> str:
    """The column has room for 8 characters beside Django's 32 random ones."""
    return f"~{user_id % 16**7:07x}"
