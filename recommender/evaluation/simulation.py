"""A closed loop: simulated readers take items only from the feed, which learns only from them.

Their boredom is not the feed's model. Each category has a level of satiation that rises with
every item and drains with time, and they pick from a page by appeal less satiation.
"""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.fitting import fit_reader
from recommender.engine.history import RECENT_EVENTS
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import PageRequest
from recommender.engine.strategies import Strategy
from recommender.engine.tally import DAY
from recommender.evaluation.fresh_site import FreshSite
from recommender.evaluation.replay import cut

VISITS = 100
RECENT_PAGES = 10
DRAIN = 20 * DAY  # the half-life of satiation


@dataclass(frozen=True, slots=True)
class Temperament:
    loyalty: float  # how much they prefer their favourite categories
    tiring: float  # satiation for each item
    corrected: bool = True  # whether the feed is told what share it showed


TEMPERAMENTS = {
    "loyal": Temperament(loyalty=4.0, tiring=0.0),
    "mixed": Temperament(loyalty=2.0, tiring=0.3),
    "restless": Temperament(loyalty=0.0, tiring=3.0),
    # Takes whatever is shown, so the feed hears only its own echo.
    "indifferent": Temperament(loyalty=0.0, tiring=0.0),
    "indifferent, uncorrected": Temperament(loyalty=0.0, tiring=0.0, corrected=False),
}


def simulate(site: FreshSite, strategy: Strategy, temperament: Temperament, seed: int) -> Floats:
    """The novel share, λ / (1 + λ), at each visit of one reader. A visit is up to three pages."""
    rng, model = np.random.default_rng(seed), shipped_site_model()
    codes = np.unique(site.dataset.categories, return_inverse=True)[1]
    liking, satiation = np.zeros((2, codes.max() + 1))
    liking[rng.permutation(len(liking))[:2]] = temperament.loyalty
    taken: list[int] = []
    times: list[float] = []
    shown: list[Ints] = []
    novel_shares: list[float] = []
    now, reader, shares = site.now, None, np.empty(VISITS)
    history = site.history(np.empty(0, np.int64), np.empty(0))
    for visit in range(VISITS):
        wait = rng.uniform(1, 5) * DAY
        now += wait
        satiation *= 0.5 ** (wait / DRAIN)
        blends = []
        for _ in range(rng.integers(1, 4)):
            request = PageRequest(
                strategy,
                cut(history, slice(-RECENT_EVENTS, None)),
                reader,
                model,
                now,
                seed=int(rng.integers(2**32)),
                passed_over=np.concatenate([np.empty(0, np.int64), *shown[-RECENT_PAGES:]]),
                shown_novel_share=np.mean(novel_shares[-RECENT_PAGES:]).item()
                if shown and temperament.corrected
                else None,
            )
            page, rows = site.page(request)
            blends.append(page.blend)
            shown.append(site.dataset.ids[rows])
            novel_shares.append(np.mean([entry.kind == "novel" for entry in page.entries]).item())
            appeal = (liking - satiation)[codes[rows]] + rng.gumbel(size=len(rows))
            row = rows[appeal.argmax()]
            satiation[codes[row]] += temperament.tiring
            taken.append(row)
            times.append(now)
            history = site.history(np.array(taken), np.array(times))
            now += rng.uniform(60, 400)
        shares[visit] = np.mean([blend / (1 + blend) for blend in blends])
        reader = fit_reader(history, model, now, reader)
    return shares
