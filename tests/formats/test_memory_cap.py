"""Oversized and deeply nested input gets a clear answer from a process with little memory."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats import hostile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CASES = {
    "table": hostile.TABLES,
    "feed": hostile.FEEDS | hostile.LONG_TEXTS,
    "page": hostile.PAGES,
    "list": hostile.LISTS,
    "history": hostile.HISTORIES,
}


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")

    def ask(reader, content):
        with (folder / reader).open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        print(file.name, file=child.stdin, flush=True)
        said = child.stdout.readline()
        (folder / reader).unlink()
        return said

    with subprocess.Popen(
        [sys.executable, "-m", "tests.formats.capped"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy reserves memory for each core
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        yield ask


def test_the_cap_holds(answer):
    assert "MemoryError" in answer("too much", b"")


@pytest.mark.parametrize(
    ("reader", "name"), [(reader, name) for reader in CASES for name in CASES[reader]]
)
def test_hostile_input(answer, reader, name):
    make, words = CASES[reader][name]
    said = answer(reader, make())
    assert words in said
