"""Simulated experiments, looked at every day. Run as a module, it prints a longer study."""

from collections import Counter

import numpy as np

from recommender.editorial import sequential
from recommender.editorial.sequential import Sample

DAYS, FOLLOWED, MOST_OPENS = 90, 7, 50


def daily_samples(rng, arrivals, appetite, loyalty):
    """One arm's (opens per visit, return rate) as they stand after each day.

    Readers differ widely, and those who open more also come back more.
    """
    ends = np.cumsum(rng.poisson(arrivals, DAYS))
    keenness = rng.lognormal(-0.5, 1, ends[-1])
    visits = 1 + rng.binomial(FOLLOWED, np.minimum(loyalty * keenness, 1))
    opens = np.minimum(rng.poisson(appetite * keenness * visits) / visits, MOST_OPENS)
    values = np.stack([opens, visits > 1])
    ends = ends[ends > 0]
    means = values.cumsum(axis=1)[:, ends - 1] / ends
    variances = (values**2).cumsum(axis=1)[:, ends - 1] / ends - means**2
    days = zip(ends.tolist(), means.T.tolist(), variances.T.tolist(), strict=True)
    return [[Sample(n, *pair) for pair in zip(m, v, strict=True)] for n, m, v in days]


def fixed_horizon_verdict(metrics):
    """What two z tests at 2.5% each would say, which is right only for a single look."""
    if min(sample.readers for sample in metrics[0]) < sequential.FEWEST_READERS:
        return "too_early"
    scores = [(a.mean - b.mean) / (a.squared_error + b.squared_error) ** 0.5 for a, b in metrics]
    return "a" if max(scores) > 2.24 else "b" if min(scores) < -2.24 else "undecided"


def our_verdict(metrics):
    return sequential.verdict(sequential.contrasts(metrics))


def first_verdicts(runs, arrivals, *, opens_lift=1, return_lift=1, judge=our_verdict):
    """The share of runs by the first difference declared, with A lifted by these factors."""
    rng, found = np.random.default_rng(arrivals), Counter()
    for _ in range(runs):
        a = daily_samples(rng, arrivals, 2 * opens_lift, 0.1 * return_lift)
        b = daily_samples(rng, arrivals, 2, 0.1)
        looks = (judge(list(zip(*day, strict=True))) for day in zip(a, b, strict=False))
        found[next((v for v in looks if v in ("a", "b", "mixed")), "none")] += 1
    return {verdict: found[verdict] / runs for verdict in ("a", "b", "mixed", "none")}


if __name__ == "__main__":
    cases = {
        "equal arms": {},
        "equal arms, z tests": {"judge": fixed_horizon_verdict},
        "A opens 20% more": {"opens_lift": 1.2},
        "A comes back 20% more": {"return_lift": 1.2},
    }
    for name, case in cases.items():
        for arrivals in (5, 50, 500):
            print(f"{name}, {arrivals} a day in each arm:", first_verdicts(2000, arrivals, **case))
