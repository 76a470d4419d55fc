"""The commands of docs/integrating.md, run as they are written."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from semfeed.local.children import PYTHON
from tests.local.site import Site

GUIDE = (Path(__file__).parents[2] / "docs" / "integrating.md").read_text()
BLOCKS = re.findall(r"^```(sh|text)\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
DIVIDER = "-- next block --"


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """What each block of commands printed, by its place among the blocks."""
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    folder = tmp_path_factory.mktemp("guide")
    (folder / "run").write_text(f'#!/bin/sh\nexec {shlex.join(PYTHON)} -m semfeed "$@"\n')
    (folder / "run").chmod(0o755)
    script = f"echo '{DIVIDER}'\n".join(text * (kind == "sh") for kind, text in BLOCKS)
    with Site(folder / "home", SEMFEED_DEMO="0") as site:
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script.replace("http://127.0.0.1:8000", site.url)],
            cwd=folder,
            env=site.env | {"no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.split(f"{DIVIDER}\n")


def output_of(printed, command):
    [output] = [out for (_, text), out in zip(BLOCKS, printed, strict=True) if command in text]
    return output


def test_commands_print_what_the_guide_shows(printed):
    shown = [(place, text) for place, (kind, text) in enumerate(BLOCKS) if kind == "text"]
    assert len(shown) >= 5
    for place, text in shown:
        lines = [line.strip() for line in printed[place - 1].strip().splitlines()]
        assert lines[: text.count("\n")] == text.splitlines()


def test_the_feed_is_personal(printed):
    first = dict(map(str.split, output_of(printed, "PAGE=$(").splitlines()))
    second = dict(map(str.split, output_of(printed, "field next").splitlines()))
    similar = [item for item, kind in first.items() if kind == "similar"]
    assert similar
    assert all(item.startswith("bread/") for item in similar)
    assert len(first.keys() | second.keys() | {"bread/starter", "bread/rye"}) == 10


def test_texts_are_ordered_by_a_worker(printed):
    assert output_of(printed, "/api/order").strip() in ("[0, 2, 1]", "[1, 2, 0]")
