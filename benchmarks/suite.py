"""Runs the comparisons in a scratch site, and prints each as it is done."""

from collections.abc import Callable, Iterator
from pathlib import Path

from django.db.models import QuerySet

from benchmarks import hsmm, ordering, pages
from benchmarks.site import fill
from benchmarks.site.server import serving
from benchmarks.timing import Comparison
from catalog import embed
from catalog.models import Item
from recommender.store.catalog import describe

HISTORIES = (10, 4300)
READERS = 10


def run(parts: list[str], catalog: Path | None, size: int) -> None:
    print("Filling a scratch site...", flush=True)
    fill.fill_catalog(catalog, size)
    total, real = Item.objects.count(), _real_items().count()
    print(f"{real:,} real items and {total - real:,} perturbed copies; readers are simulated.\n")
    print(f"{'work':<38}{'ours':>11}{'peer':>11}{'ratio':>8}{'target':>8}  peer")
    for part in parts:
        for row in PARTS[part]():
            verdict = "" if row.speedup >= row.target else "MISSED"
            print(
                f"{row.work:<38}{row.ours_seconds * 1e3:>8.3f} ms{row.peer_seconds * 1e3:>8.3f} ms"
                f"{row.speedup:>7.1f}x{row.target:>7g}x  "
                + "; ".join(filter(None, [row.peer, row.note, verdict])),
                flush=True,
            )


def _real_items() -> QuerySet[Item]:
    return Item.objects.exclude(key__startswith="copy-")


def _ordering() -> Iterator[Comparison]:
    yield from ordering.compare(describe(_real_items().values_list("pk", flat=True)).vectors)


def _pages() -> Iterator[Comparison]:
    groups = {events: fill.add_readers(f"r{events}", READERS, events) for events in HISTORIES}
    fill.settle()
    with serving() as client:
        for events, readers in groups.items():
            yield from pages.compare(client, readers, f"{events:,} events")


def _embedding() -> Iterator[Comparison]:
    from benchmarks import embedding  # imports torch

    rows = _real_items().order_by("shuffle").values_list("title", "description", "tags")[:500]
    yield from embedding.compare([embed.item_text(*row) for row in rows])


PARTS: dict[str, Callable[[], Iterator[Comparison] | list[Comparison]]] = {
    "ordering": _ordering,
    "hsmm": hsmm.compare,
    "pages": _pages,
    "embedding": _embedding,
}
