"""Secrets that are shown once and stored hashed."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from accounts import sql
from accounts.models import PersonalToken, ServerKey, SetupToken, User

PERSONAL_PREFIX = "sfp_"


class Caller(NamedTuple):
    kind: Literal["key", "token", "login"]
    id: int  # of the server key, or else of the account
    name: str  # the key's, or else the account's email
    read_only: bool = False

    @property
    def owner_id(self) -> int | None:
        """The one account that it acts for. None if it may act for any API user."""
        return None if self.kind == "key" else self.id


def digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def create_server_key(name: str, *, read_only: bool = False) -> str:
    return issue_server_key(ServerKey(name=name, read_only=read_only))


def issue_server_key(record: ServerKey) -> str:
    """Save a new key's record, and return the secret."""
    key = f"sf_{secrets.token_urlsafe(32)}"
    record.digest = digest(key)
    record.save()
    return key


def create_personal_token(user: User) -> str:
    """A new token, in place of any that the user had."""
    token = f"{PERSONAL_PREFIX}{secrets.token_urlsafe(32)}"
    PersonalToken.objects.update_or_create(user=user, defaults={"digest": digest(token)})
    return token


def find_caller(secret: str) -> Caller | None:
    if secret.startswith(PERSONAL_PREFIX):
        statement = """SELECT 'token', id, email FROM accounts_personaltoken
                       JOIN accounts_user ON id = user_id
                       WHERE digest = %(digest)s AND is_active AND email IS NOT NULL"""
    else:
        statement = """SELECT 'key', id, name, read_only FROM accounts_serverkey
                       WHERE digest = %(digest)s"""
    found = sql.rows(statement, {"digest": digest(secret)})
    return Caller(*found[0]) if found else None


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
