import io
import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from benchmarks import peers
from catalog.formats.records import EventRecord, ItemRecord
from recommender.engine.history import Action
from recommender.evaluation import html_report, sessions, synthetic
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.evaluate import TooLittleData, evaluate
from recommender.evaluation.replay import Replay
from recommender.evaluation.report import HIT
from tests.engine.feed import log_of


def tiny(events):
    data = synthetic.catalog(6, 2)
    return replace(data, published=np.full(6, np.nan), log=log_of(events), user_keys=["a", "b"])


def test_changing_the_future_changes_no_earlier_page(monkeypatch):
    monkeypatch.setattr(peers, "GRIDS", {name: grid[:1] for name, grid in peers.GRIDS.items()})
    data = synthetic.news_log(days=2, stories_a_day=100, readers=80)
    data = replace(data, published=np.where(data.ids % 2, data.published, np.nan))
    log, cut = data.log, int(len(data.log) * 0.9)
    rng = np.random.default_rng(0)
    other = replace(
        log,
        items=np.r_[log.items[:cut], rng.choice(data.ids, len(log) - cut)],
        users=np.r_[log.users[:cut], rng.permutation(log.users[cut:])],
    )
    one, two = (evaluate(replace(data, log=each), rivals=[peers.peers]) for each in (log, other))
    earlier = np.count_nonzero(one.queries < cut)
    assert earlier > 50
    for name, pages in one.pages.items():
        same = [np.array_equal(*pair) for pair in zip(pages, two.pages[name], strict=False)]
        assert all(same[:earlier]), name
        assert not all(same[earlier:]), name


def test_a_moment_knows_nothing_of_its_own_second():
    replay = Replay(tiny([(0, 1, 10), (1, 2, 10), (1, 3, 20), (0, 3, 20), (0, 4, 20), (0, 1, 30)]))
    assert replay.queries(0).tolist() == [2, 3, 4]
    moment = next(replay.moments(np.array([4]), "", print))
    assert moment.history.items.tolist() == [1]
    assert replay.dataset.ids[replay.catalog.servable].tolist() == [2]
    assert replay.catalog.items.popularity.tolist() == [1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize("last", [3, 2], ids=["another item", "the liked item"])
def test_a_like_is_a_visit_whether_or_not_its_item_is_watched_later(last):
    events = [(0, 1, 10), (0, 2, 20, Action.LIKE), (0, 5, 9000), (0, last, 20_000)]
    [(_, _, visits, place)] = sessions.situations(Replay(tiny(events)), np.array([2]))
    assert visits.items[: place[0]].tolist() == [1, 2]


def test_a_watch_soon_after_a_like_starts_no_session():
    events = [(0, 1, 10), (1, 2, 20), (1, 3, 30), (0, 2, 8990, Action.LIKE), (0, 2, 9000)]
    assert evaluate(tiny([*events, (1, 4, 9010)])).session_starts == 1


def test_on_a_news_site_adaptive_beats_counts_that_are_as_current(news_report):
    hits = {name: measures[HIT][0] for name, measures in news_report.page_measures.items()}
    rivals = ("trending", "co-visitation", "popular", "newest", "paper")
    assert hits["adaptive"] > max(hits[name] for name in rivals)


def test_the_pages_file_gives_the_reported_hit_rate(news, news_report):
    stream = io.StringIO()
    news_report.write_pages(stream)
    lines = [json.loads(line) for line in stream.getvalue().splitlines()]
    assert len(lines) == 300 * len(news_report.pages)
    assert list(lines[0]) == ["strategy", "user", "timestamp", "item", "page"]
    ours = [line for line in lines if line["strategy"] == "adaptive"]
    assert {len(set(line["page"])) for line in ours} == {10}
    hits = np.mean([line["item"] in line["page"] for line in ours])
    assert hits == pytest.approx(news_report.page_measures["adaptive"][HIT][0])
    assert datetime.fromisoformat(ours[0]["timestamp"]).timestamp() >= news.test_start() - 1e-3


def test_the_reports_hold_the_figures(news_report):
    figure = f"{news_report.page_measures['adaptive'][HIT][0]:.3f} ["
    page = html_report.render(news_report)
    assert figure in news_report.text()
    assert figure in page
    assert page.count("<svg") == 2


@pytest.mark.parametrize("last", [(0, 2, 40), (0, 2, 9000), (0, 6, 40, 2)])
def test_a_tiny_log_is_reported_as_far_as_it_goes(last):
    report = evaluate(tiny([(0, 1, 10), (1, 2, 20), (1, 3, 30), last]))
    assert "1 queries" in report.text()
    assert "nan" not in report.text()
    assert "<table>" in html_report.render(report)


@pytest.mark.parametrize("events", [[], [(0, 1, 10), (1, 1, 20)]])
def test_a_log_with_nothing_to_test_is_refused(events):
    with pytest.raises(TooLittleData):
        evaluate(tiny(events))


def test_records_become_a_log_in_time_order():
    items = [
        ItemRecord("x", "Old"),
        ItemRecord("y", "Y", category="Art"),
        ItemRecord("x", "X", category="art"),
    ]
    rows = [("b", "x", 5.0, "like"), ("a", "y", 1.0, "watch"), ("a", "gone", 2.0, "watch")]
    events = [EventRecord(0, *row) for row in rows * 2]
    data = Dataset.from_records(items, events, lambda texts: np.eye(len(texts), dtype=np.float32))
    assert (data.item_keys, data.user_keys) == (["x", "y"], ["a", "b"])
    assert (data.log.items.tolist(), data.log.actions.tolist()) == ([2, 1], [1, 2])
    assert data.categories.tolist() == [0, 0]
