"""Keeping each item's popularity, trends and co-visits current."""

import time
import zlib
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, Q
from django.db.models.functions import Now

from accounts import sql
from recommender.engine.tally import NO_TREND, Tally, tally
from recommender.models import Profile, SiteState
from recommender.store.histories import load_log
from recommender.store.packing import NEIGHBOUR, TREND

LATEST_EVENTS = 500_000
LOCK = "tally"
# After a tally, a worker rests this many times as long as it took, up to a limit.
REST, LONGEST_REST = 10, 15.0
BATCH = 5000


class Row(NamedTuple):
    item: int
    checksum: int
    popularity: int
    sort_trend: float
    trend: bytes
    neighbours: bytes


def is_due() -> bool:
    changed = Q(user_was_deleted=True) | Q(Exists(Profile.objects.filter(tallied=False)))
    return SiteState.objects.filter(changed).exclude(next_tally_at__gt=Now()).exists()


def update_tallies() -> None:
    """Count the latest events again, and write the items that changed. Callers hold LOCK."""
    started = time.monotonic()
    SiteState.objects.update(user_was_deleted=False)
    counted = sql.rows("SELECT user_id, history_version FROM recommender_profile WHERE NOT tallied")
    stored = dict(sql.rows("SELECT item_id, checksum FROM recommender_tally"))
    rows = _rows(tally(load_log(LATEST_EVENTS)))
    changed = [row for row in rows if stored.pop(row.item, None) != row.checksum]
    untouched = np.full(TREND.shape, NO_TREND, TREND.base).tobytes()
    changed += [Row(item, 0, 0, NO_TREND, untouched, b"") for item, old in stored.items() if old]
    written = sum(_write(changed[at : at + BATCH]) for at in range(0, len(changed), BATCH))
    if written == len(changed):
        _mark_tallied(counted)
    rest = timedelta(seconds=min(REST * (time.monotonic() - started), LONGEST_REST))
    SiteState.objects.update(tally_version=F("tally_version") + 1, next_tally_at=Now() + rest)


def _rows(counts: Tally) -> Iterator[Row]:
    pairs = np.empty(len(counts.co_visits.others), NEIGHBOUR)
    pairs["other"], pairs["weights"] = counts.co_visits.others, counts.co_visits.weights
    starts = np.searchsorted(counts.co_visits.anchors, counts.items)
    ends = np.searchsorted(counts.co_visits.anchors, counts.items, side="right")
    trends = counts.trend.astype(TREND.base)
    for row, item in enumerate(counts.items.tolist()):
        trend, neighbours = trends[row].tobytes(), pairs[starts[row] : ends[row]].tobytes()
        popularity = int(counts.popularity[row])
        checksum = popularity << 32 | zlib.crc32(neighbours, zlib.crc32(trend))
        yield Row(item, checksum, popularity, float(trends[row, 0]), trend, neighbours)


@transaction.atomic
def _write(rows: list[Row]) -> int:
    """Items that someone else holds are left for the next tally, so this cannot deadlock."""
    items, checksums, popularity, sort_trends, trends, neighbours = zip(*rows, strict=True)
    return sql.rows(
        """WITH given AS (
               SELECT given.* FROM unnest(
                   %(items)s::int8[], %(checksums)s::int8[], %(popularity)s::int4[],
                   %(sort_trends)s::float8[], %(trends)b::bytea[], %(neighbours)b::bytea[]
               ) AS given (id, checksum, popularity, sort_trend, trend, neighbours),
               LATERAL (SELECT FROM catalog_item WHERE id = given.id
                        FOR NO KEY UPDATE SKIP LOCKED) held
           ), sorted AS (
               UPDATE catalog_item item SET popularity = given.popularity, trend = sort_trend
               FROM given WHERE item.id = given.id
               AND (item.popularity, item.trend) <> (given.popularity, sort_trend)
           ), saved AS (
               INSERT INTO recommender_tally (item_id, checksum, trend, neighbours)
               SELECT id, checksum, trend, neighbours FROM given
               ON CONFLICT (item_id) DO UPDATE SET checksum = excluded.checksum,
                   trend = excluded.trend, neighbours = excluded.neighbours)
           SELECT count(*) FROM given""",
        {
            "items": sql.array(items),
            "checksums": sql.array(checksums),
            "popularity": sql.array(popularity),
            "sort_trends": sql.array(sort_trends),
            "trends": list(trends),
            "neighbours": list(neighbours),
        },
    )[0][0]


def _mark_tallied(counted: list[tuple[int, int]]) -> None:
    sql.rows(
        """UPDATE recommender_profile SET tallied = true WHERE user_id IN (
               SELECT user_id FROM recommender_profile
               JOIN unnest(%(users)s::int8[], %(versions)s::int8[])
                   AS counted (user_id, history_version) USING (user_id, history_version)
               FOR NO KEY UPDATE OF recommender_profile SKIP LOCKED)""",
        {
            "users": sql.array(user for user, _ in counted),
            "versions": sql.array(version for _, version in counted),
        },
    )
