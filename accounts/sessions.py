"""Django's sessions and sign-ins, read by prepared statements: every page begins with them."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db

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


class AccountBackend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        columns = [field.attname for field in User._meta.fields]
        found = sql.rows(
            f"SELECT {', '.join(columns)} FROM accounts_user WHERE id = %(id)s::int8 AND is_active",
            {"id": user_id},
        )
        return User.from_db("default", columns, found[0]) if found else None
