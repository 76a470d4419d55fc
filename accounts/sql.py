"""Prepared, binary statements, for paths where the ORM would cost more than the query."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections


def rows(statement: str, parameters: Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
    connection = connections[DEFAULT_DB_ALIAS]  # Django's proxy would look it up for each use
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.execute(statement.encode(), parameters, prepare=True, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []


def array(numbers: Iterable[float]) -> str:
    """An array parameter. psycopg adapts a list element by element, which is far slower."""
    return "{" + ",".join(map(str, numbers)) + "}"


@contextmanager
def exclusive(job: str, *, wait: bool) -> Iterator[bool]:
    """Hold a lock across all of the site's processes. Yields whether it was got."""
    name = {"job": job}
    if wait:
        rows("SELECT pg_advisory_lock(hashtext(%(job)s))", name)
    elif not rows("SELECT pg_try_advisory_lock(hashtext(%(job)s))", name)[0][0]:
        yield False
        return
    try:
        yield True
    finally:
        rows("SELECT pg_advisory_unlock(hashtext(%(job)s))", name)
