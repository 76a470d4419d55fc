"""The private PostgreSQL server. Its only door is a socket in a private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from semfeed.local import StartupError, say
from semfeed.local.children import Child
from semfeed.local.home import private_dir, socket_dir
from semfeed.local.programs import program
from semfeed.local.sockets import is_listening

SOCKET = ".s.PGSQL.5432"

INITDB_OPTIONS = (
    "--username=semfeed",
    "--auth=trust",
    "--encoding=UTF8",
    "--locale=C",
    # The built-in provider knows Unicode's cases, and no system upgrade changes its order.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    # Text search still asks the system what a letter is.
    "--lc-ctype=en_US.UTF-8" if sys.platform == "darwin" else "--lc-ctype=C.UTF-8",
)

# 512 MB holds the HNSW index of 100,000 items, and 3 GB that of a million with room to spare.
MACHINE_MB = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
INDEX_MEMORY = f"{min(max(MACHINE_MB // 8, 512), 3072)}MB"  # taken only as it is used

# Written to semfeed.conf at each start, so ALTER SYSTEM overrides them.
SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": ".",
    "max_connections": 200,
    "shared_buffers": INDEX_MEMORY,
    "work_mem": "16MB",
    "maintenance_work_mem": INDEX_MEMORY,
    # An index build would claim all of that in /dev/shm, which has 64 MB in a container.
    "dynamic_shared_memory_type": "sysv" if sys.platform == "linux" else "posix",
    "max_wal_size": "2GB",
    "random_page_cost": 1.1,
    # Compiling a query or starting workers for it costs more than our queries take.
    "jit": "off",
    "max_parallel_workers_per_gather": 0,
    "timezone": "UTC",
    "log_checkpoints": "off",
    # Statements and error details would put readers' histories in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def prepare() -> None:
    """Create the database on first use. A half-made one never gets the final name."""
    folder = private_dir("servers") / "postgres"
    initdb, postgres = program("initdb"), program("postgres")
    if not folder.exists():
        say(f"Creating the database in {folder} ...")
        draft = folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        options = _process_options(draft)
        os.chown(draft, options.get("user", -1), options.get("group", -1))
        _run([initdb, *INITDB_OPTIONS], options)
        _run([postgres, "--single", "postgres"], options | {"input": "CREATE DATABASE semfeed"})
        with (draft / "postgresql.conf").open("a") as conf:
            conf.write("include 'semfeed.conf'\n")
        draft.rename(folder)


def child() -> Child:
    folder = private_dir("servers") / "postgres"
    conf = folder / "semfeed.conf"
    conf.write_text("".join(f"{name} = '{value}'\n" for name, value in SETTINGS.items()))
    conf.chmod(0o644)
    # SIGINT is the fast shutdown; SIGTERM would wait for every client to leave.
    return Child("postgres", [program("postgres")], signal.SIGINT, **_process_options(folder))


def clear_leftovers() -> None:
    """Remove a killed server's lock files, whose process id may since have gone to another.

    PostgreSQL's shared memory still bars a second server while any process of the first lives.
    """
    folder = socket_dir() / "postgres"
    if not is_listening(folder / SOCKET):
        for name in ("postmaster.pid", f"{SOCKET}.lock"):
            (folder / name).unlink(missing_ok=True)


def is_ready() -> bool:
    folder = socket_dir() / "postgres"
    command: list[str | Path] = [program("pg_isready"), "--quiet", "-U", "semfeed", "-h", folder]
    return is_listening(folder / SOCKET) and subprocess.call(command, env={}) == 0


def _process_options(folder: Path) -> dict[str, Any]:
    if os.geteuid() != 0:
        return {"cwd": folder, "env": {"PGDATA": str(folder)}}
    # PostgreSQL refuses to run as root, and `nobody` cannot walk down to a private folder. So
    # the process starts inside the folder, and names it by a path that skips the parents.
    nobody = pwd.getpwnam("nobody")
    return {
        "cwd": folder,
        "env": {"PGDATA": "/proc/self/cwd"},
        "user": nobody.pw_uid,
        "group": nobody.pw_gid,
        "extra_groups": [],
    }


def _run(command: list[Any], options: dict[str, Any]) -> None:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode:
        raise StartupError(f"Could not create the database:\n{result.stderr.strip()}")
