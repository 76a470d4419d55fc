import numpy as np
import pytest

from recommender.engine.novelty import LEAST_SHARE, MOST_SHARE
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation import synthetic
from recommender.evaluation.fresh_site import FreshSite
from recommender.evaluation.simulation import TEMPERAMENTS, simulate


@pytest.fixture(scope="module")
def late_shares():
    """For each temperament, the mean share in visits 51-75 and 76-100."""
    site = FreshSite(synthetic.catalog(3000, 30))
    runs = {
        name: [simulate(site, STRATEGIES["adaptive"], temperament, seed) for seed in range(2)]
        for name, temperament in TEMPERAMENTS.items()
    }
    return {
        name: np.reshape(found, (2, 4, 25)).mean(axis=(0, 2))[2:] for name, found in runs.items()
    }


@pytest.mark.parametrize("name", ["loyal", "mixed", "indifferent"])
def test_lambda_settles_clear_of_its_bounds(late_shares, name):
    earlier, later = late_shares[name]
    assert LEAST_SHARE + 0.01 < later < MOST_SHARE - 0.2
    assert later == pytest.approx(earlier, abs=0.08)


def test_restless_readers_get_more_novelty_than_loyal_ones(late_shares):
    assert MOST_SHARE > late_shares["restless"][1] > 2 * late_shares["loyal"][1]
