"""Where a site keeps its state, and how to reach its servers. Settings import this module."""

import errno
import hashlib
import os
import re
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from semfeed.local import StartupError

_ROOT = Path(__file__).resolve().parents[2]
CHECKOUT = _ROOT if (_ROOT / "run").is_file() else None  # None when installed from a wheel

# A socket's address holds about 100 bytes, and each client has its own idea of URL escapes.
_SOCKET_SAFE = re.compile(r"[\w./-]{1,70}", re.ASCII)


def home() -> Path:
    """The folder for all of this site's state, created on first use."""
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    default = CHECKOUT / ".semfeed" if CHECKOUT else data / "semfeed"
    path = Path(os.environ.get("SEMFEED_HOME") or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(path, os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, "this user cannot write there")
    except OSError as error:
        raise StartupError(
            f"Cannot keep the site in {path}: {error.strerror}. Set SEMFEED_HOME to another folder."
        ) from None
    return path


def private_dir(name: str) -> Path:
    """A folder in the home that no other user can enter, however open the home itself is."""
    return _own_dir(home() / name, 0o700)


def socket_dir() -> Path:
    """The servers' folder, by a name that fits a socket address: a link, if its own does not."""
    folder = private_dir("servers")
    if _SOCKET_SAFE.fullmatch(str(folder)):
        return folder
    link = _scratch_dir() / hashlib.sha256(bytes(folder)).hexdigest()[:16]
    with suppress(FileExistsError):
        link.symlink_to(folder)
    return link


def database_url() -> str:
    """In django-environ's form, where a socket's folder comes before the database's name."""
    if url := os.environ.get("DATABASE_URL"):
        return url
    return f"postgresql://semfeed@:5432/{socket_dir()}/postgres/semfeed"


def redis_url() -> str:
    return os.environ.get("REDIS_URL") or f"unix://{socket_dir()}/redis/redis.sock"


def secret_key() -> str:
    if key := os.environ.get("SEMFEED_SECRET_KEY"):
        return key
    path = home() / "secret_key"
    if not path.exists():
        # Linking a finished file is atomic, and only the first of several racers succeeds.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def replace_secret_key(key: str) -> None:
    draft = private_dir("locks") / "secret_key"
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(home() / "secret_key")


def cache_dir() -> Path:
    """A folder shared by all of this user's sites, for what can be fetched or compiled again."""
    # Root's servers run unprivileged, so their programs cannot live under /root.
    base = "/var/cache" if os.geteuid() == 0 else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    try:
        return _own_dir(Path(base).expanduser() / "semfeed", 0o711)
    except (StartupError, RuntimeError):  # service accounts often have no home folder
        return _scratch_dir()


def kernel_dir() -> Path:
    """One folder for each version of the engine, since numba misses a change in a callee's file."""
    sources = sorted((_ROOT / "recommender" / "engine").glob("*.py"))
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return cache_dir() / "numba" / version[:16]


def _scratch_dir() -> Path:
    # Not TMPDIR, which may itself be too long for a socket address.
    path = Path(f"/tmp/semfeed-{os.geteuid()}")
    if path.is_symlink():
        raise StartupError(f"{path} should be a folder, but is a link. Remove it and try again.")
    return _own_dir(path, 0o711)


def _own_dir(path: Path, mode: int) -> Path:
    try:
        path.mkdir(mode=mode, parents=True, exist_ok=True)
        status = path.stat()
        if status.st_uid != os.geteuid():
            raise StartupError(f"{path} belongs to another user. Run this as that user.")
        if stat.S_IMODE(status.st_mode) != mode:
            path.chmod(mode)
    except OSError as error:
        raise StartupError(f"Cannot use {path}: {error.strerror}.") from None
    return path
