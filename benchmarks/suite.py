"""Runs the parts in a scratch site, and prints each figure as it comes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from benchmarks import html, interfaces, load, ordering, pages, recall, workers
from benchmarks.site import fill
from benchmarks.site.server import Client, serving
from benchmarks.timing import Comparison, Figure
from catalog import embed
from catalog.models import Item
from recommender.store.catalog import describe

Rows = Iterable[Comparison | Figure]

USERS = 10_000
READERS = {10: 20, 4300: 10, 43_000: 2}  # how many have each length of history
MOST_GROWTH = 1.5


@dataclass
class Scene:
    """The site at one size of catalog."""

    client: Client
    readers: dict[int, list[str]]
    page_seconds: dict[tuple[str, int], float] = field(default_factory=dict)


def run(parts: Sequence[str], catalog: Path | None, sizes: list[int], seconds: int) -> None:
    print("Filling a scratch site. Its readers are simulated.", flush=True)
    fill.fill_catalog(catalog)
    for name in filter(parts.__contains__, ALONE):
        _show(ALONE[name]())
    if {"load", *AT_EACH_SIZE} & {*parts}:
        _serve(parts, sorted(sizes), seconds)
    for name in filter(parts.__contains__, LAST):
        _show(_compare(name))


def _serve(parts: Sequence[str], sizes: list[int], seconds: int) -> None:
    smaller = None
    for size in sizes:
        fill.grow_catalog(size)
        if not smaller:
            fill.add_crowd(USERS)
        readers = {n: fill.add_readers(f"{size}-{n}", count, n) for n, count in READERS.items()}
        fill.settle()
        real, total = fill.real_items().count(), Item.objects.count()
        print(f"\n{real:,} real items and {total - real:,} perturbed copies", flush=True)
        with serving() as client:
            scene = Scene(client, readers)
            for name in filter(parts.__contains__, AT_EACH_SIZE):
                _show(AT_EACH_SIZE[name](scene))
            _show(_growth(scene, smaller))
            if "load" in parts and size == sizes[-1]:
                _show(load.measure(client, seconds))
        smaller = scene


def _pages(scene: Scene) -> Rows:
    for events, readers in scene.readers.items():
        for row in pages.compare(scene.client, readers, f"{events:,} events"):
            scene.page_seconds[row.work.partition(",")[0], events] = row.ours_seconds
            yield row


def _growth(scene: Scene, smaller: Scene | None) -> Iterator[Figure]:
    for (work, events), seconds in scene.page_seconds.items():
        if shorter := scene.page_seconds.get((work, events // 10)):
            yield Figure(f"{work}, 10x the history", seconds / shorter, "x", most=MOST_GROWTH)
        if smaller and events == 4300:
            growth = seconds / smaller.page_seconds[work, events]
            yield Figure(f"{work}, over the size before", growth, "x", most=MOST_GROWTH)


def _ordering() -> Rows:
    return ordering.compare(describe(list(fill.real_items().values_list("pk", flat=True))).vectors)


def _embedding() -> Rows:
    rows = fill.real_items().order_by("shuffle").values_list("title", "description", "tags")
    return _compare("embedding", [embed.item_text(*row) for row in rows[:500]])


def _compare(module: str, *arguments: object) -> Rows:
    """Imported only when asked for, since some load a heavy peer."""
    return import_module(f"benchmarks.{module}").compare(*arguments)


def _show(rows: Rows) -> None:
    for row in rows:
        print(row, flush=True)


ALONE: dict[str, Callable[[], Rows]] = {
    "ordering": _ordering,
    "hsmm": lambda: _compare("hsmm"),
    "embedding": _embedding,
    "feeds": lambda: _compare("feeds"),
    "takeout": lambda: _compare("takeout"),
    "idle": lambda: _compare("idle"),
}
AT_EACH_SIZE: dict[str, Callable[[Scene], Rows]] = {
    "pages": _pages,
    "html": lambda scene: html.compare(scene.client, scene.readers[4300][:3], "4,300 events"),
    "interfaces": lambda scene: interfaces.compare(scene.client, scene.readers),
    "recall": lambda scene: recall.measure(scene.readers[4300]),
    "workers": lambda scene: workers.measure(scene.readers),
}
LAST = ["imports", "admin"]  # they leave rows behind
PARTS = [*ALONE, *AT_EACH_SIZE, "load", *LAST]
