"""Order a page so that neighbouring items are as far apart as possible (Soper 2025).

`distances[i, j]` is the distance from item i to item j. The diagonal is not used.
"""

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.ordering_paths import (
    EXACT_UP_TO,
    all_finite,
    best_greedy,
    exact_path,
    longer_way,
    orient,
)
from recommender.engine.ordering_prices import level
from recommender.engine.ordering_search import improve
from recommender.engine.ordering_tours import first_tour, heaviest_edges, open_tour, tour_weights

NEIGHBOURS = 6  # that each move may try
WIDE_NEIGHBOURS = 48
PROVEN_WITHIN = 0.002  # of the range of the distances, for each item


def greedy(distances: ArrayLike) -> Ints:
    """Algorithm 1: from each start take the farthest unused item, and keep the longest path."""
    matrix = _square(distances)
    return best_greedy(matrix, matrix, np.inf)


def max_separation(distances: ArrayLike, seam: ArrayLike | None = None) -> Ints:
    """The longest path through all items: exact up to 12, and never shorter than `greedy`'s.

    `seam` holds the distances from the last item of the page before, and counts towards the
    length. Without it either end may come first, so the end with the lower index does.
    """
    matrix = _square(distances)
    count = len(matrix)
    entry = np.zeros(count) if seam is None else _seam(seam, count)
    order = exact_path(matrix, entry) if count <= EXACT_UP_TO else _search(matrix, entry)
    if seam is None:
        orient(matrix, order)
    return order


def order_vectors(vectors: Vectors, after: Vectors | None = None) -> Ints:
    """Order (k, dimensions) vectors, following the vector `after` if there is one."""
    if after is None:
        return max_separation(cosine_distances(vectors))
    distances = cosine_distances(np.vstack([after, vectors]))
    return max_separation(distances[1:, 1:], distances[0, 1:])


def cosine_distances(vectors: ArrayLike) -> Floats:
    """Pairwise distances in [0, 2]. A zero vector is at distance 1 from all others."""
    rows = np.asarray(vectors, dtype=np.float64)
    products = rows @ rows.T
    norms = np.sqrt(products.diagonal())
    norms[norms == 0] = 1
    distances = (1 - products / (norms[:, None] * norms)).clip(0, 2)
    np.fill_diagonal(distances, 0)
    return distances


def path_length(distances: ArrayLike, order: ArrayLike) -> float:
    """The sum of the distances between neighbours in `order`."""
    indices = np.asarray(order, dtype=np.int64)
    return float(np.asarray(distances)[indices[:-1], indices[1:]].sum(dtype=np.float64))


def _search(matrix: Floats, entry: Floats) -> Ints:
    count = len(matrix)
    weights, skew = tour_weights(matrix, entry)
    ceiling = level(weights)
    tour = first_tour(weights)
    kicks = min(max(20, count**2 // 150), 4 * count)
    weight = improve(weights, heaviest_edges(weights, NEIGHBOURS), tour, kicks)
    if ceiling - weight > PROVEN_WITHIN * count:
        # Rare, and mostly among copies of a few items, where the best edges all lead one way.
        neighbours = heaviest_edges(weights, min(count, WIDE_NEIGHBOURS))
        weight = improve(weights, neighbours, tour, count)
    # Algorithm 1 is cubic, but most of its starts are soon too far below the ceiling to win.
    rival = best_greedy(matrix, weights, ceiling - weight + 2 * count * (skew + 1e-9))
    return max(open_tour(tour), rival, key=lambda order: longer_way(matrix, entry, order))


def _square(distances: ArrayLike) -> Floats:
    matrix = np.array(distances, dtype=np.float64, order="C")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"distances must be a square matrix, not of shape {matrix.shape}")
    if not all_finite(matrix):
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise ValueError(f"distances must be finite: [{row}, {column}] is {matrix[row, column]}")
    return matrix


def _seam(seam: ArrayLike, count: int) -> Floats:
    entry = np.array(seam, dtype=np.float64)
    if entry.shape != (count,):
        raise ValueError(f"seam must have shape ({count},), not {entry.shape}")
    if not all_finite(entry[None]):
        raise ValueError("seam must be finite")
    return entry
