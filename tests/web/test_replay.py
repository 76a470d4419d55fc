"""The site's own log through replay."""

import json
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from accounts.api_users import find_api_user
from catalog.models import Item
from recommender import planning, replays, tallies
from recommender.engine.models import shipped_site_model
from recommender.engine.pipeline import build_pages
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation.replay import Replay
from recommender.models import SiteState
from recommender.requests import Cursor
from recommender.store.datasets import load_dataset
from recommender.store.state import load_site_model, load_state
from tests.web.helpers import categories, ids, keys_in


@pytest.fixture
def log(api):
    """Simulated readers, who go through categories in order over the last 50 days."""
    rng, shelves = np.random.default_rng(0), [keys_in(name) for name in categories()]
    rows = []
    for user in range(60):
        for shelf in rng.choice(len(shelves), 4, replace=False):
            start = time.time() - rng.uniform(1, 50) * 86400
            keys = shelves[shelf][rng.integers(10) :][:6]
            rows += [
                {"user": f"u{user}", "item": key, "timestamp": start + 200 * step}
                for step, key in enumerate(keys)
            ]
    api.post("/api/events", rows)
    Item.objects.update(published_at="2020-01-01T00:00Z")
    tallies.update_tallies()
    return rows


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_api_and_replay_give_the_same_page(api, log, settings, monkeypatch, strategy):
    settings.EXACT_SEARCH = True
    now = round(time.time())
    monkeypatch.setattr(planning, "time", SimpleNamespace(time=lambda: now))
    users = ["u1", "u2", "u3"]
    api.send("u3", keys_in("Art", 3)[::-1])  # in the middle of a session
    tallies.update_tallies()
    now += 5
    pages = {user: api.feed(user, strategy=strategy) for user in users}

    # In the log, each takes one more item at that moment, which makes it a query of the replay.
    taken = [{"user": user, "item": ids(pages[user])[0], "timestamp": now} for user in users]
    api.post("/api/events", taken)
    dataset = load_dataset(10_000)
    replay, keys = Replay(dataset), dict(zip(dataset.ids, dataset.item_keys, strict=True))
    moments = replay.moments(replay.queries(now), "", lambda *_: None)
    for moment in moments:
        page = pages.pop(dataset.user_keys[moment.user])
        request = moment.request(STRATEGIES[strategy], shipped_site_model(), None)
        request = replace(request, seed=Cursor.parse(page["cursor"]).seed)
        [replayed] = build_pages(request, replay.catalog)
        assert [keys[entry.item] for entry in replayed.entries] == ids(page)
        assert replayed.blend == pytest.approx(page["lambda"])
    assert not pages


def test_the_site_learns_once_for_new_events(api, log):
    assert replays.claim_learning()
    replays.learn()
    assert not replays.claim_learning()
    learned = load_site_model(load_state(None).site_version)
    assert learned.to_numbers() == SiteState.objects.get().parameters
    assert learned.ranker.weights.tolist() != shipped_site_model().ranker.weights.tolist()
    assert len(ids(api.feed("u1"))) == 10


def test_a_site_model_of_an_unknown_version_gives_way_to_the_shipped(api):
    SiteState.objects.update(parameters={"version": 999}, parameters_version=5)
    assert load_site_model(5) is shipped_site_model()


def test_evaluate_reports_on_the_sites_log(log, tmp_path, capsys):
    report, pages = tmp_path / "report.html", tmp_path / "pages.jsonl"
    call_command("evaluate", report=report, pages=pages, queries=20)
    assert "hit rate" in capsys.readouterr().out
    assert "<img" in report.read_text() or "<svg" in report.read_text()
    lines = [json.loads(line) for line in pages.read_text().splitlines()]
    assert {line["strategy"] for line in lines} >= set(STRATEGIES)
    real = {(row["user"], row["item"]) for row in log}
    assert all((line["user"], line["item"]) in real and len(line["page"]) == 10 for line in lines)
    assert find_api_user(lines[0]["user"])


def test_evaluate_says_what_is_missing(tmp_path):
    with pytest.raises(CommandError, match="no events"):
        call_command("evaluate")
    with pytest.raises(CommandError, match=r"items\.csv"):
        call_command("evaluate", tmp_path)
