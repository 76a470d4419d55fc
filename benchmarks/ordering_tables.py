"""Reproduce Tables 2-4 of Soper (2025), and extend them to 100 items. Prints Markdown."""

import argparse
import csv
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import fast_tsp
import numpy as np
from scipy.stats import ttest_ind

from benchmarks.optimum import exhaustive, longest_path
from benchmarks.ordering import plain_greedy
from catalog.embed import encode
from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.ordering import cosine_distances, max_separation, path_length

TEXT_SETS = ("movie-plots", "reuters", "poems")
POOL = 30  # the paper draws every trial from 30 texts
PAPER_SIZES = range(5, 12)
LONG_SIZES = (20, 50, 100)
PEER_BUDGETS = (0.001, 0.05)  # seconds that fast-tsp may search


def paper_row(pages: list[Floats]) -> dict[str, str]:
    plain_seconds, plain = _trials(plain_greedy, pages, np.ndarray.tolist)
    our_seconds, ours = _trials(max_separation, pages)
    searches = [
        _timed(partial(exhaustive, page), lengths)
        for page, lengths in zip(pages, np.column_stack([plain, ours]), strict=True)
    ]
    search_seconds = np.array([seconds for seconds, _ in searches])
    best = np.array([longest for _, (longest, _) in searches])
    percentiles = np.mean([shares for _, (_, shares) in searches], axis=0)
    return {
        "Algorithm 1": f"{plain.mean():.3f}",
        "Exhaustive": f"{best.mean():.3f}",
        "Default": f"{ours.mean():.3f}",
        "Welch's p": _welch(plain, best),
        "Algorithm 1 percentile": f"{percentiles[0]:.5f}",
        "Default percentile": f"{percentiles[1]:.5f}",
        "Algorithm 1 optimal": f"{np.mean(plain > best - 1e-9):.0%}",
        "Algorithm 1 ms": _milliseconds(plain_seconds),
        "Exhaustive ms": _milliseconds(search_seconds),
        "Default ms": _milliseconds(our_seconds),
        "Welch's p of times": _welch(plain_seconds, search_seconds),
    }


def long_row(pages: list[Floats]) -> dict[str, str]:
    best = np.array([longest_path(page) for page in pages])
    results = {
        "Algorithm 1": _trials(plain_greedy, pages, np.ndarray.tolist),
        "Default": _trials(max_separation, pages),
    } | {
        f"fast-tsp, {budget * 1000:g} ms": _trials(partial(_peer, budget=budget), pages, _costs)
        for budget in PEER_BUDGETS
    }
    return (
        {"Optimum": f"{best.mean():.3f}", "Welch's p": _welch(results["Algorithm 1"][1], best)}
        | {name: f"{np.mean(lengths / best):.3%}" for name, (_, lengths) in results.items()}
        | {f"{name}: ms": _milliseconds(seconds) for name, (seconds, _) in results.items()}
    )


def table(
    vectors: Vectors,
    sizes: Sequence[int],
    trials: int,
    row: Callable[[list[Floats]], dict[str, str]],
) -> Iterator[str]:
    for size in sizes:
        random = np.random.default_rng(size)
        draws = (random.choice(vectors, size, replace=False) for _ in range(trials))
        cells = {"k": str(size)} | row([cosine_distances(draw) for draw in draws])
        if size == sizes[0]:
            yield f"| {' | '.join(cells)} |\n{'|---' * len(cells)}|"
        yield f"| {' | '.join(cells.values())} |"


def _costs(page: Floats) -> list[list[int]]:
    """The closed tour of least 16-bit cost that fast-tsp solves. Its last node opens the path."""
    costs = np.rint((2 - np.pad(page, (0, 1))) * 30_000).astype(int)
    np.fill_diagonal(costs, 0)
    return costs.tolist()


def _peer(costs: list[list[int]], budget: float) -> Ints:
    tour = np.array(fast_tsp.find_tour(costs, budget))
    return np.roll(tour, -tour.argmax())[1:]


def _trials(
    order: Callable[[Any], Any], pages: list[Floats], prepare: Callable[[Floats], Any] = np.asarray
) -> tuple[Floats, Floats]:
    """The seconds and the path's length on each page. Preparing the input is not timed."""
    order(prepare(pages[0]))
    runs = [_timed(order, prepare(page)) for page in pages]
    lengths = [path_length(page, path) for page, (_, path) in zip(pages, runs, strict=True)]
    return np.array([seconds for seconds, _ in runs]), np.array(lengths)


def _timed(work: Callable[[Any], Any], argument: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    answer = work(argument)
    return time.perf_counter() - started, answer


def _milliseconds(seconds: Floats) -> str:
    return f"{seconds.mean() * 1000:.3f}"


def _welch(first: Floats, second: Floats) -> str:
    if np.ptp(second) < 1e-9:  # every trial drew the whole set
        return "n/a"
    chance = ttest_ind(first, second, equal_var=False).pvalue
    return "<0.001" if chance < 0.001 else f"{chance:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help=f"holds {', '.join(TEXT_SETS)}, each with items.csv"
    )
    parser.add_argument("--trials", type=int, default=30)
    options = parser.parse_args()
    files = {name: options.data / name / "items.csv" for name in TEXT_SETS}
    if missing := [str(file) for file in files.values() if not file.is_file()]:
        parser.error(f"cannot find {', '.join(missing)}")
    if options.trials < 2:
        parser.error("Welch's test needs at least 2 trials")
    exhaustive(np.zeros((2, 2)), np.zeros(2))  # compiled before it is timed
    for name, file in files.items():
        with file.open(encoding="utf-8", newline="") as lines:
            vectors = encode([row["description"] for row in csv.DictReader(lines)])
        pool = np.random.default_rng(0).choice(vectors, POOL, replace=False)
        for texts, sizes, row in ((pool, PAPER_SIZES, paper_row), (vectors, LONG_SIZES, long_row)):
            print(f"\n### {name}, drawn from {len(texts)} texts\n")
            for line in table(texts, sizes, options.trials, row):
                print(line, flush=True)


if __name__ == "__main__":
    main()
