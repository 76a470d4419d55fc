"""The default order's speed, beside Algorithm 1 in plain Python."""

import math

import numpy as np

from benchmarks.timing import Comparison, race
from recommender.engine.arrays import Vectors
from recommender.engine.ordering import EXACT_UP_TO, cosine_distances, max_separation, path_length

TARGETS = {10: 2.0, 50: 10.0, 100: 10.0}
PAGES = 10  # many, so that the processor cannot learn one page's branches


def plain_greedy(distances: list[list[float]]) -> list[int]:
    """Algorithm 1, step by step, on lists."""
    best: list[int] = []
    longest = -math.inf
    for start in range(len(distances)):
        path, length = [start], 0.0
        unused = [item for item in range(len(distances)) if item != start]
        while unused:
            row = distances[path[-1]]
            farthest = unused[0]
            distance = row[farthest]
            for item in unused:
                if row[item] > distance:
                    farthest, distance = item, row[item]
            unused.remove(farthest)
            path.append(farthest)
            length += distance
        if length > longest:
            best, longest = path, length
    return best


def compare(vectors: Vectors) -> list[Comparison]:
    """Seconds a page, on random pages of `vectors`. Sizes that they cannot fill are left out."""
    return [_compare(vectors, size) for size in TARGETS if size <= len(vectors)]


def _compare(vectors: Vectors, size: int) -> Comparison:
    random = np.random.default_rng(size)
    pages = [cosine_distances(random.choice(vectors, size, replace=False)) for _ in range(PAGES)]
    lists = [page.tolist() for page in pages]
    ours, peer = race(
        lambda: [max_separation(page) for page in pages],
        lambda: [plain_greedy(page) for page in lists],
        rounds=1000 // size,
    )
    our_length = sum(path_length(page, max_separation(page)) for page in pages)
    peer_length = sum(path_length(page, plain_greedy(page.tolist())) for page in pages)
    return Comparison(
        work=f"{'exact order' if size <= EXACT_UP_TO else 'order'} of {size}",
        peer="Algorithm 1 in plain Python",
        ours_seconds=ours / PAGES,
        peer_seconds=peer / PAGES,
        target=TARGETS[size],
        note=f"mean path {our_length / PAGES:.2f} against {peer_length / PAGES:.2f}",
    )
