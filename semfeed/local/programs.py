"""Installs PostgreSQL, pgvector and Redis from conda-forge, once for all of a user's sites."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from semfeed.local import StartupError, say
from semfeed.local.children import PYTHON, python_env
from semfeed.local.home import cache_dir
from semfeed.local.locks import lock

# A data folder works only with the major version of PostgreSQL that made it.
PACKAGES = ("postgresql=18", "pgvector>=0.8", "redis-server")


def program(name: str) -> Path:
    """The path of a server's program, such as `postgres` or `pg_dump`, installed if need be."""
    prefix = cache_dir() / f"servers-{hashlib.sha256(repr(PACKAGES).encode()).hexdigest()[:8]}"
    finished = prefix / "finished"
    if not finished.exists():
        with lock(cache_dir() / "install.lock"):
            if not finished.exists():
                _install(prefix)
                finished.touch()
    return prefix / "bin" / name


def _install(prefix: Path) -> None:
    say(f"Installing PostgreSQL, pgvector and Redis in {prefix} (about 55 MB to download) ...")
    shutil.rmtree(prefix, ignore_errors=True)
    # A process apart keeps the installer's threads out of ours, and its files readable by the
    # unprivileged user whatever root's umask is.
    result = subprocess.run(
        [*PYTHON, "-m", __name__, prefix],
        env=python_env(),
        umask=0o022,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
    )
    if result.returncode:
        raise StartupError(
            f"Could not install PostgreSQL and Redis from conda-forge: {result.stderr.strip()}\n"
            "Check the network and try again, or set DATABASE_URL and REDIS_URL to use your own."
        )


async def _download(prefix: Path) -> None:
    import rattler

    downloads = prefix / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_download(Path(sys.argv[1])))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(str(error))
