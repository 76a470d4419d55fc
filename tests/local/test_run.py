"""The `run` script, in a checkout whose semfeed only reports how it was called."""

import json
import os
import runpy
import shutil
import subprocess
import sys

import pytest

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


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, PyPI's torch is the CPU build")
@pytest.mark.parametrize(
    ("chosen", "installs"), [(None, 1), ("PIP_INDEX_URL", 0), ("PIP_FIND_LINKS", 0)]
)
def test_cpu_torch_yields_to_the_users_own_index(tmp_path, monkeypatch, chosen, installs):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    if chosen:
        monkeypatch.setenv(chosen, tmp_path.as_uri())
    install_cpu_torch = runpy.run_path(CHECKOUT / "run")["install_cpu_torch"]
    commands = []
    install_cpu_torch.__globals__.update(
        PIP=(sys.executable, "-m", "pip"), succeeds=lambda *command: commands.append(command)
    )
    install_cpu_torch(CHECKOUT / "requirements.txt")
    assert [command[-1].partition("==")[0] for command in commands] == ["torch"] * installs
