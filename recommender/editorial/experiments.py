"""Running an experiment, and reading what its readers did."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models.functions import Now

from accounts import sql
from recommender.editorial import sequential
from recommender.editorial.sequential import Contrast, Sample, Verdict
from recommender.models import Experiment
from recommender.models.editorial import Dashboard

METRICS = ("Opens per visit", "Return rate")
# So that one script cannot decide an experiment.
MOST_OPENS = 50


@dataclass(frozen=True, slots=True)
class Results:
    """Each list has one (A, B) or one contrast for each of METRICS."""

    counted: list[tuple[Sample, Sample]]  # readers whose days are over
    unfinished: list[tuple[Sample, Sample]]  # the others, whose values may still change
    contrasts: list[Contrast]
    verdict: Verdict


def start(experiment: Experiment) -> None:
    draft = Experiment.objects.filter(pk=experiment.pk, started_at=None, running=False)
    try:
        with transaction.atomic():
            started = draft.update(running=True, started_at=Now())
    except IntegrityError:
        raise ValueError("Another experiment is running. Stop it first.") from None
    if not started:
        raise ValueError("An experiment can be started only once.")


def stop(experiment: Experiment) -> None:
    running = Experiment.objects.filter(pk=experiment.pk, running=True)
    if not running.update(running=False, stopped_at=Now()):
        raise ValueError("This experiment is not running.")


def results(experiment: Experiment) -> Results:
    """A reader counts only when all their days are over and rolled up, and so never changes."""
    rolled_up_at = Dashboard.objects.values_list("rolled_up_at", flat=True).first()
    found = sql.rows(
        """SELECT finished, side, count(*), avg(opens), var_pop(opens), avg(back), var_pop(back)
           FROM (SELECT side, avg(least(opens, %(most)s::int4))::float8 AS opens,
                        (max(day) > 0)::int::float8 AS back,
                        entered_at + %(followed)s <= least(
                            coalesce(%(rolled_up_at)s::timestamptz, '-infinity'),
                            %(stopped_at)s::timestamptz) AS finished
                 FROM recommender_subject subject JOIN recommender_visit ON subject_id = subject.id
                 WHERE experiment_id = %(experiment)s::int8 GROUP BY subject.id) reader
           GROUP BY 1, 2""",
        {
            "experiment": experiment.pk,
            "most": MOST_OPENS,
            "followed": timedelta(days=experiment.follow_days + 0.5),
            "rolled_up_at": rolled_up_at,
            "stopped_at": experiment.stopped_at,
        },
    )
    samples = {
        (finished, side): (Sample(readers, *moments[:2]), Sample(readers, *moments[2:]))
        for finished, side, readers, *moments in found
    }

    def by_metric(finished: bool) -> list[tuple[Sample, Sample]]:
        a, b = (samples.get((finished, side), (Sample(), Sample())) for side in (0, 1))
        return list(zip(a, b, strict=True))

    contrasts = sequential.contrasts(by_metric(True))
    return Results(by_metric(True), by_metric(False), contrasts, sequential.verdict(contrasts))
