"""Counting the visits of an experiment's readers, before their pages are pruned."""

from accounts import sql
from recommender.arms import side_of
from recommender.editorial.attribution import OPENS
from recommender.models import Experiment, Subject


def count_visits() -> None:
    """A visit is a day with a page, so no strategy can split one by causing reloads or pauses.

    A reader's days are centred on the time of their first page, so midnight splits none either.
    """
    _enrol()
    sql.rows(
        f"""INSERT INTO recommender_visit AS stored (subject_id, day, opens)
            SELECT subject.id, day, count(item_id)
            FROM recommender_servedpage page
            JOIN recommender_experiment experiment ON experiment.id = page.experiment
            JOIN recommender_subject subject
                ON experiment_id = experiment.id AND subject.user_id = page.user_id
            LEFT JOIN ({OPENS}) opens ON page_id = page.id,
            floor(date_part('epoch', served_at - entered_at) / 86400 + 0.5) day
            WHERE served_at >= entered_at AND day <= follow_days
            AND strategy = CASE side WHEN 0 THEN strategy_a ELSE strategy_b END
            GROUP BY 1, 2
            ON CONFLICT (subject_id, day)
            DO UPDATE SET opens = excluded.opens WHERE excluded.opens > stored.opens"""
    )


def _enrol() -> None:
    arms = {experiment.pk: experiment.arms for experiment in Experiment.objects.all()}
    arrivals = sql.rows(
        """SELECT experiment, user_id, strategy, min(served_at) FROM recommender_servedpage page
           WHERE experiment = ANY(%(known)s::int8[]) AND user_id IS NOT NULL AND NOT EXISTS (
               SELECT FROM recommender_subject
               WHERE experiment_id = page.experiment AND user_id = page.user_id)
           GROUP BY 1, 2, 3""",
        {"known": sql.array(arms)},
    )
    # A guest who signs in brings pages along, and those may be of the other arm.
    subjects = [
        Subject(experiment_id=experiment, user_id=user, side=side, entered_at=entered_at)
        for experiment, user, strategy, entered_at in arrivals
        if strategy == arms[experiment][side := side_of(experiment, user)]
    ]
    Subject.objects.bulk_create(subjects, batch_size=2000, ignore_conflicts=True)
