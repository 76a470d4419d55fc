"""Scoring contenders' pages, and models' novelty preferences, against what readers then did."""

from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter

import numpy as np

from recommender.engine import novelty
from recommender.engine.arrays import Floats, Ints
from recommender.evaluation import report as names
from recommender.evaluation import sessions, variants
from recommender.evaluation.baselines import Contender
from recommender.evaluation.metrics import Bootstrap, adjacent_distance, calibration_curve
from recommender.evaluation.replay import Progress, Readers, Replay
from recommender.evaluation.report import Measures


def measure_pages(
    replay: Replay, events: Ints, contenders: Mapping[str, Contender], progress: Progress
) -> tuple[dict[str, list[Ints]], Measures, Floats]:
    """Each contender's pages, their measures, and the novel share of what was taken."""
    pages: dict[str, list[Ints]] = {name: [] for name in contenders}
    rows = defaultdict(list)
    taken_novel = []
    for moment in replay.moments(events, "Replaying the test period", progress):
        unfamiliar = variants.unfamiliar_items(replay, moment)
        taken_novel.append(unfamiliar(np.array([moment.item]))[0])
        for name, contender in contenders.items():
            page = contender(moment)
            pages[name].append(page)
            distance = adjacent_distance(replay.dataset.vectors[replay.catalog.rows(page)])
            rows[name].append((moment.item in page, distance, unfamiliar(page).sum(), len(page)))

    bootstrap, novel = Bootstrap(replay.dataset.log.users[events]), np.array(taken_novel)
    measures = {}
    for name, found in rows.items():
        hits, distances, novel_served, sizes = np.array(found, np.float64).T
        measures[name] = {
            names.HIT: bootstrap.mean(hits),
            names.NOVEL_HIT: bootstrap.mean(hits, novel),
            names.DISTANCE: bootstrap.mean(distances, sizes > 1),
            names.COVERAGE: bootstrap.coverage(pages[name], len(replay.dataset.ids)),
            names.NOVEL_SHARE: bootstrap.mean(novel_served / np.maximum(sizes, 1), sizes > 0),
        }
        if (
            isinstance(variant := contenders[name], variants.Variant)
            and variant.strategy.preference
        ):
            predicted = np.array(variant.preferences)
            measures[name][names.NEXT_R2] = bootstrap.r_squared(predicted, novel.astype(np.float64))
    return pages, measures, bootstrap.mean(novel)


def measure_preferences(
    replay: Replay, starts: Ints, models: Mapping[str, Readers], progress: Progress
) -> tuple[int, Measures, dict[str, Floats]]:
    """The number of sessions, how well each model foretold their novel share, and calibrations."""
    columns = [
        f"{strategy}, {name}".removesuffix(", full")
        for name in models
        for strategy in ("adaptive", "paper")
    ]
    found = _predictions(replay, starts, models, progress).reshape(-1, 2 + len(columns))
    bootstrap, actual = Bootstrap(found[:, 0].astype(np.int64)), found[:, 1]
    measures, curves = {}, {}
    for column, predicted in sorted(zip(columns, found[:, 2:].T, strict=True), key=itemgetter(0)):
        measures[column] = {
            names.START_R2: bootstrap.r_squared(predicted, actual),
            names.START_BIAS: bootstrap.mean(predicted - actual),
        }
        curves[column] = calibration_curve(predicted, actual)
    return len(found), measures, curves


def _predictions(
    replay: Replay, events: Ints, models: Mapping[str, Readers], progress: Progress
) -> Floats:
    """Rows of the user, the share taken, and for each model `adaptive`'s and `paper`'s guess."""
    rows = []
    for done, (user, past, visits, place) in enumerate(sessions.situations(replay, events), 1):
        progress("Testing the novelty preference", done, len(events))
        habits, share = next(novelty.outcomes(visits, place))
        if habits.in_session:  # a like had begun it already
            continue
        row = [user, share]
        for readers in models.values():
            site, reader = readers.site, readers.of(user, past)
            boredom = site.adaptive_boredom(habits, reader)
            row.append(site.adaptive_preference(habits, boredom, reader))
            row.append(site.paper_preference(habits, reader))
        rows.append(row)
    return np.array(rows)
