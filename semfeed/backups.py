"""All of a site's stored data in one file: a line of JSON, then a `pg_dump` archive."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from psycopg.conninfo import make_conninfo

from accounts import sql
from semfeed.local import home
from semfeed.local.programs import program

FORMAT = "semfeed backup 1"
MAX_HEADER_BYTES = 2**20
# The extension stays, since the role may not be allowed to create it again.
CLEAR = b"""
BEGIN;
SET LOCAL client_min_messages = warning;
DO $$ DECLARE thing text; BEGIN
    FOR thing IN
        SELECT format('TABLE IF EXISTS %I', tablename) FROM pg_tables
        WHERE schemaname = current_schema
        UNION ALL
        SELECT format('FUNCTION IF EXISTS %s', oid::regprocedure) FROM pg_proc
        WHERE pronamespace = current_schema::regnamespace
        AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
    LOOP EXECUTE 'DROP ' || thing || ' CASCADE'; END LOOP;
END $$;
"""


class BackupError(Exception):
    pass


def back_up(path: Path) -> None:
    """One consistent snapshot. An older file of that name is replaced only by a whole one."""
    header = {
        "format": FORMAT,
        "migrations": sorted(MigrationLoader(connection).applied_migrations),
        "secret_key": settings.SECRET_KEY,  # without it, guests and logins would be lost
    }
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb", buffering=0) as file:
            file.write(json.dumps(header).encode() + b"\n")
            # Through a pipe, since pg_dump would seek in a file as if it began at the start.
            dump = _client("pg_dump", "--format=custom", "--compress=zstd", stdout=subprocess.PIPE)
            while dump.stdout and (chunk := dump.stdout.read(2**20)):
                file.write(chunk)
            if dump.wait():
                raise BackupError("pg_dump failed, for the reason above. No backup was written.")
            os.fsync(file.fileno())
        draft.replace(path)


def restore(path: Path) -> None:
    """Replace everything stored, in one transaction: a damaged file changes nothing."""
    with path.open("rb", buffering=0) as file:
        header = _read_header(file)
        if _others_are_connected():
            raise BackupError("The site or another command is running. Stop it, and try again.")
        connections.close_all()
        options = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}")
        psql = _client("psql", *options, stdin=subprocess.PIPE, bufsize=0)
        assert psql.stdin
        with psql.stdin:
            psql.stdin.write(CLEAR)
            unpack: list[Any] = [program("pg_restore"), "-f-", "-Ox", "--no-comments"]
            is_whole = subprocess.call(unpack, stdin=file, stdout=psql.stdin) == 0
            if is_whole and psql.poll() is None:
                psql.stdin.write(b"COMMIT; ANALYZE;")
        if psql.wait() or not is_whole:
            raise BackupError(f"{path} could not be restored, as said above. Nothing was changed.")
    home.replace_secret_key(header["secret_key"])


def _read_header(file: IO[bytes]) -> dict[str, Any]:
    try:
        header = json.loads(file.readline(MAX_HEADER_BYTES))
        known = header["format"] == FORMAT
        migrations = set(map(tuple, header["migrations"]))
    except (ValueError, TypeError, KeyError, RecursionError):
        raise BackupError(f"{file.name} is not a semfeed backup.") from None
    if not known or migrations - MigrationLoader(None).disk_migrations.keys():
        raise BackupError(f"{file.name} was made by a newer semfeed. Upgrade, and try again.")
    return header


def _others_are_connected() -> bool:
    return sql.rows(
        """SELECT count(*) > 1 FROM pg_stat_activity
           WHERE datname = current_database() AND backend_type = 'client backend'"""
    )[0][0]


def _client(name: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """The password goes by the environment, where other users cannot read it."""
    parameters = connection.get_connection_params()
    names = ("dbname", "user", "host", "port", "sslmode", "sslrootcert", "sslcert", "sslkey")
    address = make_conninfo(**{key: parameters[key] for key in names if key in parameters})
    env = os.environ | {"PGPASSWORD": parameters.get("password", "")}
    return subprocess.Popen([program(name), f"--dbname={address}", *arguments], env=env, **options)
