import numpy as np
import pytest

from recommender.engine.reasons import CONNECTED, CROWD, REASONS
from recommender.engine.strategies import STRATEGIES
from tests.engine.feed import NOW, Feed


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_reasons_are_true(strategy):
    feed, rng = Feed(), np.random.default_rng(0)
    for seed in range(30):
        items = rng.choice(1200, seed % 15, replace=False) + 1
        actions = rng.choice([1, 1, 2, 3], len(items)).tolist()
        verdicts = dict(zip(items.tolist(), actions, strict=True))
        taken = {(item - 1) % 12 for item, action in verdicts.items() if action != 3}
        for entry in feed.page(feed.history(items, actions=actions), strategy, seed=seed).entries:
            assert ("{title}" in REASONS[entry.reason]) == (entry.about is not None)
            assert entry.reason not in ("popular", "trending", "followed", "recent")
            if entry.about:
                assert verdicts[entry.about] in {"liked": [2], "opened": [1]}.get(
                    entry.reason, [1, 2]
                )
                assert feed.cosine(entry.item, entry.about) > CONNECTED - 0.01
            if entry.reason in ("familiar", "unfamiliar", "bridge"):
                assert ((entry.item - 1) % 12 in taken) == (entry.reason == "familiar")


@pytest.mark.parametrize("readers", [1, CROWD - 1, CROWD + 1])
def test_other_readers_are_spoken_of_only_as_a_crowd(readers):
    events = [(user, item, NOW - 99 + item) for item in (1, 2) for user in range(readers)]
    feed = Feed(24, events=events)
    reasons = [
        entry.reason
        for history, strategy in (([1], "adaptive"), ([], "adaptive"), ([], "popular"))
        for entry in feed.page(history, strategy, size=24).entries
        if entry.item == 2
    ]
    crowded = ["followed", "trending", "popular"]
    assert reasons == (crowded if readers >= CROWD else ["unfamiliar", "pick", "pick"])
