"""Order a page so that neighbouring items are as far apart as possible (Soper 2025).

`distances[i, j]` is the distance from item i to item j. The diagonal is not used.
"""

import numpy as np
from numpy.typing import ArrayLike

from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.ordering_paths import all_finite, best_greedy, exact_path, orient
from recommender.engine.ordering_tours import improve, level, tour_weights

EXACT_UP_TO = 12


def greedy(distances: ArrayLike) -> Ints:
    """Algorithm 1: from each start take the farthest unused item, and keep the longest path."""
    return best_greedy(_square(distances))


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
    weights = tour_weights(matrix, entry)
    level(weights, 8)
    order = improve(weights, 6, len(matrix))
    rival = best_greedy(matrix)
    paths = [order, order[::-1], rival, rival[::-1]]
    return max(paths, key=lambda path: entry[path[0]] + path_length(matrix, path)).copy()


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
