"""Max-separation order of whatever a caller brings, for `/api/order` and the `order` command."""

from recommender.engine import ordering
from recommender.engine.arrays import Vectors

MAX_TEXTS = 1000


def separate(vectors: Vectors) -> tuple[list[int], float]:
    """The order, and the sum of the distances between neighbours in it."""
    distances = ordering.cosine_distances(vectors)
    order = ordering.max_separation(distances)
    return [int(index) for index in order], float(ordering.path_length(distances, order))
