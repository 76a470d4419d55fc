"""The `run` script, in a checkout whose semfeed only reports how it was called."""

import json
import os
import shutil
import subprocess
import sys

from semfeed.local.home import CHECKOUT

REPORTER = "import json, os, sys; print(json.dumps([sys.prefix, os.getcwd(), sys.argv[1:]]))"


def test_run_installs_what_changed_and_hands_over(tmp_path):
    checkout = tmp_path / "a checkout"
    (checkout / "semfeed").mkdir(parents=True)
    (checkout / "semfeed/__main__.py").write_text(REPORTER)
    shutil.copy(CHECKOUT / "run", checkout)

    def run(*args):
        command = [sys.executable, checkout / "run", *args]
        env = os.environ | {"PIP_NO_INDEX": "1", "PYTHONPATH": ""}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run("--help").returncode == 0
    assert not (checkout / ".venv").exists()

    (checkout / "requirements.txt").write_text("./missing.whl\n")
    failed = run("order", "a file")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Could not install requirements.txt" in failed.stderr

    (checkout / "requirements.txt").write_text("pip\n")
    handed_over = [str(checkout / ".venv"), str(tmp_path), ["order", "a file"]]
    assert json.loads(run("order", "a file").stdout) == handed_over
    assert run("order", "a file").stderr == ""

    (checkout / "requirements.txt").write_text("pip>1\n")
    (checkout / "requirements-dev.txt").write_text("pip\n")
    progress = run("test").stderr
    assert "Installing requirements.txt" in progress
    assert "Installing requirements-dev.txt" in progress
