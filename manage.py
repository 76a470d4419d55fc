#!/usr/bin/env python3
"""Django's usual command line, with the private PostgreSQL and Redis up while a command runs."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

VENV = Path(__file__).resolve().parent / ".venv"

if __name__ == "__main__":
    python = VENV / "bin" / "python"
    installed = find_spec("django") and find_spec("rattler")
    in_some_venv = sys.prefix != sys.base_prefix
    if python.exists() and Path(sys.prefix) != VENV and not (installed and in_some_venv):
        os.execv(python, [str(python), *sys.argv])
    if not installed:
        sys.exit("semfeed's requirements are not installed. Run ./run once to set them up.")

    from semfeed.cli import manage

    manage(sys.argv)
