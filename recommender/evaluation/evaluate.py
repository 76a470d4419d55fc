"""Replaying a log through the pipeline that serves pages, beside its rivals.

report = evaluate(dataset, progress=progress)
print(report.text())
report.write_pages(stream)
path.write_text(html_report.render(report))
"""

from collections.abc import Callable, Mapping, Sequence

from recommender.evaluation import sessions, variants
from recommender.evaluation.baselines import Contender, baselines
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.measuring import measure_pages, measure_preferences
from recommender.evaluation.replay import Progress, Replay, silent
from recommender.evaluation.report import Report

QUERIES = 2500

# Makes contenders from a replay and the start of its test period.
Rivals = Callable[[Replay, float, Progress], Mapping[str, Contender]]


class TooLittleData(ValueError):
    """The log has nothing to test on."""


def evaluate(
    dataset: Dataset,
    *,
    progress: Progress = silent,
    queries: int = QUERIES,
    seed: int = 0,
    rivals: Sequence[Rivals] = (),
) -> Report:
    """Learn on the first 80% of the events, and test on the rest."""
    if not len(dataset.log):
        raise TooLittleData("The log has no events for items of the catalog.")
    split = dataset.test_start()
    replay = Replay(dataset)
    events = replay.draw(replay.queries(split), queries, seed)
    if not len(events):
        raise TooLittleData(
            "In the last 20% of the log, no reader with an earlier event took an item new to them."
        )
    models = variants.learn(replay, split, progress)
    contenders: dict[str, Contender] = {**variants.variants(replay, split, models, progress)}
    for make in (baselines, *rivals):
        contenders |= make(replay, split, progress)
    starts = replay.draw(sessions.watches(replay, split)[0], queries, seed)
    return Report(
        dataset,
        split,
        events,
        *measure_pages(replay, events, contenders, progress),
        *measure_preferences(replay, starts, models, progress),
    )
