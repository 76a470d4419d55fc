"""Counting served pages before they are pruned.

Each run counts all the pages that are left, so late events are picked up and nothing is counted
twice. A stored count never falls, so pruning takes nothing from it.
"""

from django.utils import timezone

from accounts import sql
from catalog.models import Item
from recommender.editorial.attribution import OPENS
from recommender.editorial.experiment_visits import count_visits
from recommender.models.editorial import Dashboard

LOCK = "roll-up"
# Resting this many times as long as a run took keeps a busy site's worker free for refits.
REST = 30
BLEND_EDGES = (0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 4)


def is_due() -> bool:
    return not Dashboard.objects.filter(next_roll_up_at__gt=timezone.now()).exists()


def roll_up() -> None:
    started = timezone.now()
    _count_days()
    count_visits()
    figures = {
        "servable": Item.objects.filter(servable=True).count(),
        "unembeddable": Item.objects.filter(removed=False).exclude(embedding_error="").count(),
        "reached": _count_reached(),
    }
    finished = timezone.now()
    Dashboard(
        pk=1,
        rolled_up_at=started,
        next_roll_up_at=finished + REST * (finished - started),
        **figures,
    ).save()


def _count_days() -> None:
    sql.rows(
        f"""WITH page AS NOT MATERIALIZED (
                SELECT id, served_at::date AS day, strategy, blend,
                       convert_from(page, 'UTF8')::jsonb -> 0 AS entries
                FROM recommender_servedpage WHERE items <> '{{}}')
            INSERT INTO recommender_dailycount AS stored (day, strategy, measure, part, count)
            SELECT day, strategy, 'pages', width_bucket(blend, %(edges)s::float8[])::text, count(*)
            FROM page GROUP BY 1, 2, 4
            UNION ALL
            SELECT day, strategy, 'shown', entry ->> 1, count(*)
            FROM page, jsonb_array_elements(entries) entry GROUP BY 1, 2, 4
            UNION ALL
            SELECT day, strategy, 'opened', entry ->> 1, count(*)
            FROM ({OPENS}) opens JOIN page ON id = page_id, jsonb_array_elements(entries) entry
            WHERE (entry ->> 0)::int8 = item_id GROUP BY 1, 2, 4
            ON CONFLICT (day, strategy, measure, part)
            DO UPDATE SET count = excluded.count WHERE excluded.count > stored.count""",
        {"edges": sql.array(BLEND_EDGES)},
    )


def _count_reached() -> dict[str, int]:
    return dict(
        sql.rows(
            """SELECT coalesce(strategy, ''), count(DISTINCT id)
               FROM (SELECT strategy, id FROM (
                         SELECT strategy, unnest(items) AS id FROM recommender_servedpage) entry
                     GROUP BY 1, 2) served
               JOIN catalog_item USING (id) WHERE servable GROUP BY ROLLUP (strategy)"""
        )
    )
