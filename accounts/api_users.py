"""Users that callers name by their own ids."""

from collections.abc import Collection

from accounts import sql


def find_api_user(external_id: str) -> int | None:
    found = sql.rows("SELECT id FROM accounts_user WHERE external_id = %(id)s", {"id": external_id})
    return found[0][0] if found else None


def ensure_api_users(external_ids: Collection[str]) -> dict[str, int]:
    """The primary key for each id, creating the users that are new."""
    names = {"ids": sorted(external_ids)}  # one order, so that two imports cannot deadlock
    sql.rows(
        """INSERT INTO accounts_user (external_id, password, is_active, is_staff, is_superuser)
           SELECT name, '!', true, false, false FROM unnest(%(ids)b::text[]) name
           ON CONFLICT DO NOTHING""",
        names,
    )
    found = sql.rows(
        "SELECT external_id, id FROM accounts_user WHERE external_id = ANY(%(ids)b::text[])", names
    )
    return dict(found)
