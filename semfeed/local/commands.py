"""Runs a management command with the servers up."""

import os
import time
from contextlib import ExitStack

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from semfeed.local import StartupError
from semfeed.local.programs import program
from semfeed.local.servers import running

# These manage the schema or look at it, so they must find it as it is.
SCHEMA_COMMANDS = {
    "check",
    "dbshell",
    "makemigrations",
    "migrate",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}
MIGRATION_LOCK = int.from_bytes(b"semfeed")


def execute(argv: list[str], *, migrate: bool) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "semfeed.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise StartupError(f"A setting is wrong: {error}") from None
    name = argv[1] if argv[1:] else "help"
    with ExitStack() as stack:
        if name in get_commands() and not {"-h", "--help"} & set(argv):
            stack.enter_context(running())
            stack.callback(connections.close_all)
            if name == "dbshell" and not os.environ.get("DATABASE_URL"):
                psql = program("psql")
                os.environ["PATH"] = f"{psql.parent}{os.pathsep}{os.environ.get('PATH', '')}"
            if migrate and name not in SCHEMA_COMMANDS:
                migrate_if_needed()
        execute_from_command_line(argv)


def migrate_if_needed() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise StartupError(f"Cannot reach PostgreSQL: {error}") from None
    # The lock is the database's own, so it also holds between machines. It is polled, since a
    # waiting query would deadlock with a migration that builds an index concurrently.
    with connection.cursor() as cursor:
        try_lock = "SELECT pg_try_advisory_lock(%s)"
        while not cursor.execute(try_lock, [MIGRATION_LOCK]).fetchone()[0]:
            time.sleep(0.05)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
