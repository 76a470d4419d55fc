import itertools
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.optimum import exhaustive, longest_path
from benchmarks.ordering import plain_greedy
from recommender.engine.ordering import (
    cosine_distances,
    greedy,
    max_separation,
    order_vectors,
    path_length,
)


def symmetric(matrix):
    return np.triu(matrix, 1) + np.triu(matrix, 1).T


def clustered(random, size, noise):
    centres = random.normal(size=(5, 32))[random.integers(5, size=size)]
    return cosine_distances(centres + noise * random.normal(size=(size, 32)))


KINDS = {
    "uniform": lambda random, size: symmetric(random.random((size, size))),
    "offset": lambda random, size: symmetric(random.random((size, size)) + 1000),
    "ties": lambda random, size: symmetric(random.integers(4, size=(size, size))),
    "vectors": lambda random, size: cosine_distances(random.normal(0.3, 1, (size, 24))),
    "clusters": lambda random, size: clustered(random, size, 0.25),
    "copies": lambda random, size: clustered(random, size, 0),
}
AWKWARD = {
    "directed": lambda random, size: random.random((size, size)),
    "negative": lambda random, size: symmetric(random.normal(size=(size, size))),
    "equal": lambda random, size: np.ones((size, size)),
    "vast": lambda random, size: symmetric(random.normal(size=(size, size)) * 1e300),
    "lopsided": lambda random, size: symmetric(10 ** random.uniform(-30, 30, (size, size))),
}
EVERY_KIND = pytest.mark.parametrize("make", (KINDS | AWKWARD).values(), ids=list(KINDS | AWKWARD))


def with_seam(distances, seam, order):
    return seam[order[0]] + path_length(distances, order)


def test_greedy_takes_the_farthest_item_from_the_best_start():
    distances = np.array([[0, 9, 8, 1], [9, 0, 2, 3], [8, 2, 0, 4], [1, 3, 4, 0]])
    assert greedy(distances).tolist() == [1, 0, 2, 3]


@EVERY_KIND
def test_greedy_is_algorithm_1_ties_included(make):
    random = np.random.default_rng(0)
    for size in (1, 2, 3, 7, 30):
        distances = make(random, size)
        assert greedy(distances).tolist() == plain_greedy(distances.tolist())


@EVERY_KIND
def test_short_pages_match_brute_force_with_and_without_a_seam(make):
    random = np.random.default_rng(1)
    for size in range(1, 7):
        distances = make(random, size)
        for seam in (None, random.random(size) * 3):
            entry = np.zeros(size) if seam is None else seam
            orders = itertools.permutations(range(size))
            best = max(with_seam(distances, entry, order) for order in orders)
            found = with_seam(distances, entry, max_separation(distances, seam))
            assert found == pytest.approx(best, rel=1e-12)


@pytest.mark.parametrize("size", [10, 11, 12])
def test_exact_up_to_twelve(size):
    for seed in range(3):
        distances = KINDS["vectors"](np.random.default_rng(seed), size)
        length = path_length(distances, max_separation(distances))
        assert length == pytest.approx(longest_path(distances), rel=1e-12)


@pytest.mark.parametrize("kind", ["uniform", "ties", "vectors", "clusters"])
def test_long_pages_come_within_a_thousandth_of_the_proven_optimum(kind):
    random = np.random.default_rng(2)
    pages = [KINDS[kind](random, size) for size in (13, 20, 30, 50)]
    shares = [path_length(page, max_separation(page)) / longest_path(page) for page in pages]
    assert 0.999 <= np.mean(shares) <= 1 + 1e-9


def test_copies_of_a_few_items_reach_the_optimum():
    # On a line, the best path crosses the middle at every step and ends at the two innermost.
    places = np.random.default_rng(3).permutation(np.repeat([-3, -2, -1, 1, 2, 3], 15))
    distances = abs(places[:, None] - places)
    assert path_length(distances, max_separation(distances)) == 2 * abs(places).sum() - 2


@EVERY_KIND
def test_a_repeatable_permutation_never_worse_than_algorithm_1(make):
    random = np.random.default_rng(4)
    for size in [*range(1, 26), 40, 64, 100]:
        distances = make(random, size)
        untouched = distances.copy()
        for seam in (None, random.random(size)):
            entry = np.zeros(size) if seam is None else seam
            order = max_separation(distances, seam)
            rival = with_seam(distances, entry, greedy(distances))
            assert sorted(order) == list(range(size))
            assert with_seam(distances, entry, order) >= rival - 1e-12 * abs(rival)
            assert order.tolist() == max_separation(distances, seam).tolist()
        assert np.array_equal(distances, untouched)


def test_a_thousand_items():
    distances = KINDS["uniform"](np.random.default_rng(5), 1000)
    order = max_separation(distances)
    assert sorted(order) == list(range(1000))
    assert path_length(distances, order) > 996  # the best tour loses 2.04 on average


@pytest.mark.parametrize("size", [2, 9, 12, 13, 40])
def test_the_better_ranked_end_comes_first(size):
    for seed in range(10):
        order = max_separation(KINDS["vectors"](np.random.default_rng(seed), size))
        assert order[0] < order[-1]


@pytest.mark.parametrize("size", [5, 30])
def test_a_heavy_seam_picks_the_first_item(size):
    distances = KINDS["uniform"](np.random.default_rng(6), size)
    for item in range(size):
        assert max_separation(distances, 3 * np.eye(size)[item])[0] == item


@pytest.mark.parametrize("size", [8, 30])
def test_a_page_does_not_open_with_a_copy_of_the_item_before(size):
    vectors = np.random.default_rng(7).normal(size=(size, 64)).astype(np.float32)
    opener = order_vectors(vectors)[0]
    assert order_vectors(vectors, after=vectors[opener])[0] != opener


def test_no_items():
    assert greedy(np.zeros((0, 0))).tolist() == []
    assert max_separation(np.zeros((0, 0)), np.zeros(0)).tolist() == []
    assert order_vectors(np.zeros((0, 4)), after=np.ones(4)).tolist() == []
    assert path_length(np.zeros((0, 0)), []) == 0


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float32])
def test_any_type_and_layout_gives_one_order(dtype):
    distances = symmetric(np.random.default_rng(8).integers(200, size=(20, 20)))
    other = np.asfortranarray(distances.astype(dtype))
    other.flags.writeable = False
    order = max_separation(other)
    assert order.tolist() == max_separation(distances.astype(float)).tolist()
    assert path_length(other, order) == path_length(distances, order)


@pytest.mark.parametrize("order", [greedy, max_separation])
def test_bad_distances_are_named(order):
    for shape in ((2, 3), (4,), (2, 2, 2)):
        with pytest.raises(ValueError, match="square"):
            order(np.zeros(shape))
    for bad in (np.nan, np.inf, -np.inf):
        with pytest.raises(ValueError, match=r"finite: \[1, 0\]"):
            order(np.array([[0, 1], [bad, 0]]))


@pytest.mark.parametrize("seam", [[1.0], [1.0, np.nan]])
def test_a_bad_seam_is_named(seam):
    with pytest.raises(ValueError, match="seam must"):
        max_separation(np.zeros((2, 2)), seam)


def test_cosine_distance_runs_from_zero_to_two():
    distances = cosine_distances([[2, 0], [5, 0], [0, 1], [-1, 0], [0, 0]])
    assert distances[0].tolist() == [0, 0, 1, 2, 1]


def test_the_exhaustive_search_counts_each_sequence_once():
    distances = KINDS["uniform"](np.random.default_rng(9), 6)
    lengths = sorted(path_length(distances, order) for order in itertools.permutations(range(6)))
    best, percentiles = exhaustive(distances, np.array([lengths[-1], lengths[-5]]))
    assert best == pytest.approx(lengths[-1]) == longest_path(distances)
    assert percentiles == pytest.approx([1, 1 - 2 / 360])


def test_ordering_and_boredom_import_nothing_heavy():
    heavy = "{'django', 'sklearn', 'scipy.stats', 'scipy.optimize'}"
    code = f"from recommender.engine import hsmm, ordering; print({heavy} & set(sys.modules))"
    code = f"import sys; {code}"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
