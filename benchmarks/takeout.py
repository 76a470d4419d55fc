"""Reading a 100 MB Takeout history, beside the standard library's parsers. The file is made up."""

import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from pathlib import Path

from benchmarks.timing import Comparison
from catalog.formats.takeout.history import read_history

MEGABYTES = 100
MAX_SECONDS = 20
MAX_ADDED_MEGABYTES = 300
MAX_GROWTH = 12  # in time, for ten times the input
WORDS = ("kiln", "glaze", "ferry", "moss", "lantern", "waltz", "repair", "winter", "why", "é")
CELL = '<div class="content-cell mdl-cell mdl-cell--6-col mdl-typography--body-1">{}</div>'


def html_row(video: str, title: str, stamp: str) -> str:
    body = (
        f'Watched\xa0<a href="https://www.youtube.com/watch?v={video}">{title}</a><br>'
        f'<a href="https://www.youtube.com/channel/UC{video}">Channel {video[-3:]}</a><br>{stamp}'
    )
    caption = '<b>Products:</b><br>YouTube<br><b>Why?</b><br><a href="https://a.example">here</a>'
    cells = "".join(map(CELL.format, (body, "", caption)))
    return f'<div class="outer-cell mdl-cell"><div class="mdl-grid">{cells}</div></div>'


def json_row(video: str, title: str, stamp: str) -> str:
    channel = {"name": f"Channel {video[-3:]}", "url": f"https://www.youtube.com/channel/UC{video}"}
    row = {
        "header": "YouTube",
        "title": f"Watched {title}",
        "titleUrl": f"https://www.youtube.com/watch?v={video}",
        "subtitles": [channel],
        "time": stamp,
        "products": ["YouTube"],
        "activityControls": ["YouTube watch history"],
    }
    return json.dumps(row, indent=2, ensure_ascii=False)


def rows(form: str) -> Iterator[str]:
    """Every row is a watch of another video, which is the most that there can be to keep."""
    chance, moment = random.Random(0), datetime(2025, 9, 1, tzinfo=UTC)
    while True:
        moment -= timedelta(seconds=chance.randrange(1, 1000))
        video, title = f"{chance.getrandbits(44):011x}", " ".join(chance.choices(WORDS, k=9))
        if form == "json":
            yield json_row(video, title, moment.isoformat())
        else:
            yield html_row(video, title, f"{moment:%b %d, %Y, %I:%M:%S\u202f%p} PDT")


def write_history(path: Path, megabytes: float) -> None:
    form = path.suffix[1:]
    start, between, end = ("[", ",", "]") if form == "json" else ("<html><body>", "", "</html>")
    with path.open("wb") as file:
        for row in rows(form):
            file.write(f"{between if file.tell() else start}{row}".encode())
            if file.tell() > megabytes * 1e6:
                break
        file.write(end.encode())


def compare(megabytes: float = MEGABYTES) -> list[Comparison]:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for form, peer in (("html", "html.parser, tags only"), ("json", "json.load, whole")):
            large, small = Path(folder, f"large.{form}"), Path(folder, f"small.{form}")
            write_history(large, megabytes)
            write_history(small, megabytes / 10)
            seconds, memory = _in_new_process(_ours, large)
            tenth, _ = _in_new_process(_ours, small)
            peer_seconds, peer_memory = _in_new_process(_peer, large)
            work = f"Takeout {form}, {megabytes:g} MB"
            note = f"{memory:.0f} MB added, against the peer's {peer_memory:.0f}"
            if memory > MAX_ADDED_MEGABYTES:
                note += f"; MISSED the limit of {MAX_ADDED_MEGABYTES} MB"
            results += [
                # The peers only split the file up, so they are a floor and set no target.
                Comparison(work, peer, seconds, peer_seconds, 0, note),
                Comparison(work, "the time allowed", seconds, MAX_SECONDS * megabytes / 100, 1),
                Comparison(work, f"{MAX_GROWTH} times a tenth", seconds, MAX_GROWTH * tenth, 1),
            ]
    return results


def _in_new_process(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, read, path).result()


def _measure(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """CPU seconds, and megabytes added at the peak."""
    before, started = _peak_megabytes(), time.process_time()
    read(path)
    return time.process_time() - started, _peak_megabytes() - before


def _peak_megabytes() -> float:
    if sys.platform == "linux":  # where getrusage starts from the parent's peak
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _ours(path: Path) -> None:
    with path.open("rb") as file:
        if skipped := read_history(file, now=time.time()).skipped:
            raise AssertionError(f"Every row is a watch, but some were skipped: {skipped}")


def _peer(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".json":
            json.load(file)
            return
        parser = HTMLParser()
        while piece := file.read(2**20):
            parser.feed(piece)
