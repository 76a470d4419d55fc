"""Takeout files for tests."""

import io
import json
import zipfile
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.takeout import html_row, json_row
from catalog.formats.takeout.history import read_history

SAMPLES = Path(__file__).parent / "takeout"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
NOW = 1_800_000_000.0


def sample(name):
    return (SAMPLES / name).read_bytes()


def read(content, zone=None):
    return read_history(io.BytesIO(content), now=NOW, zone=zone and ZoneInfo(zone))


def as_html(rows):
    """Each row is a video's id, its title and a time."""
    return f"<html><body>{''.join(html_row(*row) for row in rows)}</body></html>".encode()


def as_json(rows):
    return f"[{','.join(json_row(*row) for row in rows)}]".encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()
