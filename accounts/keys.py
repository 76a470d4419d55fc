"""Secrets that are shown once and stored hashed."""

import hashlib
import secrets

from accounts import sql
from accounts.models import PersonalToken, ServerKey, SetupToken, User


def digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def create_server_key(name: str) -> str:
    key = f"sf_{secrets.token_urlsafe(32)}"
    ServerKey.objects.create(name=name, digest=digest(key))
    return key


def create_personal_token(user: User) -> str:
    """A new token, in place of any that the user had."""
    token = f"sfp_{secrets.token_urlsafe(32)}"
    PersonalToken.objects.update_or_create(user=user, defaults={"digest": digest(token)})
    return token


def find_server_key(key: str) -> int | None:
    found = sql.rows(
        "SELECT id FROM accounts_serverkey WHERE digest = %(digest)s", {"digest": digest(key)}
    )
    return found[0][0] if found else None


def create_setup_token() -> str | None:
    """A token that creates the first admin, or None if there is one already."""
    if _has_admin():
        SetupToken.objects.all().delete()
        return None
    token = secrets.token_urlsafe(32)
    SetupToken.objects.create(digest=digest(token))
    return token


def is_setup_token(token: str) -> bool:
    return SetupToken.objects.filter(digest=digest(token)).exists() and not _has_admin()


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()
