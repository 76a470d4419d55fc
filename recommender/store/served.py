"""The record of pages served."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from accounts import sql
from recommender.arms import Arm
from recommender.engine.arrays import Ints
from recommender.engine.pipeline import Page
from recommender.models import ServedPage
from recommender.requests import Cursor, Options
from recommender.store.packing import pack_page, unpack_page

RECENT_PAGES = 30


@dataclass(frozen=True, slots=True)
class Served:
    cursor: Cursor
    options: Options
    arm: Arm
    page: Page
    stamp: str
    age: float  # seconds


@dataclass(frozen=True, slots=True)
class Shown:
    """What a reader's recent pages held."""

    elsewhere: Ints  # items outside the present visit, with repeats
    novel_share: float | None


def load_pages(user_id: int | None, visit: str, first: int, last: int) -> list[Served]:
    return _load(
        """visit = %(visit)s AND number BETWEEN %(first)s::int4 AND %(last)s::int4
           AND user_id IS NOT DISTINCT FROM %(user)s::int8 ORDER BY number""",
        {"user": user_id, "visit": visit, "first": first, "last": last},
    )


def load_latest(user_id: int) -> Served | None:
    found = _load("user_id = %(user)s::int8 ORDER BY id DESC LIMIT 1", {"user": user_id})
    return found[0] if found else None


def load_scroll(visit: str) -> list[int]:
    """Every item served in one visit."""
    found = sql.rows(
        "SELECT items FROM recommender_servedpage WHERE visit = %(visit)s", {"visit": visit}
    )
    return [item for (items,) in found for item in items]


def load_shown(user_id: int | None, visit: str, strategy: str) -> Shown:
    pages = sql.rows(
        f"""SELECT visit, strategy, items, novel_count FROM recommender_servedpage
            WHERE user_id = %(user)s::int8 ORDER BY id DESC LIMIT {RECENT_PAGES}""",
        {"user": user_id},
    )
    elsewhere = [item for other, _, items, _ in pages if other != visit for item in items]
    blended = [(len(items), novel) for _, name, items, novel in pages if name == strategy]
    total = sum(count for count, _ in blended)
    share = sum(novel for _, novel in blended) / total if total else None
    return Shown(np.array(elsewhere, np.int64), share)


def save_page(user_id: int | None, record: Served) -> bool:
    """False if the visit has this page already, or any of its items."""
    cursor, arm, page = record.cursor, record.arm, record.page
    saved = sql.rows(
        """INSERT INTO recommender_servedpage (user_id, visit, number, strategy, experiment,
               options, stamp, items, novel_count, blend, page, served_at)
           SELECT %(user)s::int8, %(visit)s::text, %(number)s::int4, %(strategy)s,
               %(experiment)s::int8, %(options)s, %(stamp)s, %(items)s::int8[], %(novel)s::int4,
               %(blend)s::float8, %(page)b, clock_timestamp()
           WHERE NOT EXISTS (SELECT FROM recommender_servedpage
                             WHERE visit = %(visit)s::text AND items && %(items)s::int8[])
           ON CONFLICT DO NOTHING RETURNING 1""",
        {
            "user": user_id,
            "visit": cursor.visit,
            "number": cursor.number,
            "strategy": arm.strategy,
            "experiment": arm.experiment,
            "options": record.options.to_json(),
            "blend": float(page.blend),
            "stamp": record.stamp,
            "items": sql.array(entry.item for entry in page.entries),
            "novel": sum(entry.kind == "novel" for entry in page.entries),
            "page": pack_page(page),
        },
    )
    return bool(saved)


def adopt(visit: str, user_id: int) -> None:
    """Give a visit that began with no user to the one who has now acted in it."""
    ServedPage.objects.filter(visit=visit, user=None).update(user=user_id)


def forget_mentions(user_id: int, items: set[int]) -> None:
    """Take these items out of the reasons on a reader's earlier pages."""
    for record in ServedPage.objects.filter(user=user_id).only("page"):
        page = unpack_page(bytes(record.page))
        entries = [
            replace(entry, reason="pick", about=None) if entry.about in items else entry
            for entry in page.entries
        ]
        if entries != page.entries:
            record.page = pack_page(replace(page, entries=entries))
            record.save(update_fields=["page"])


def _load(condition: str, parameters: dict[str, Any]) -> list[Served]:
    found = sql.rows(
        f"""SELECT visit, number, options, strategy, experiment, page, stamp,
                   date_part('epoch', clock_timestamp() - served_at)
            FROM recommender_servedpage WHERE {condition}""",
        parameters,
    )
    return [
        Served(
            Cursor(visit, number),
            Options.from_json(options),
            Arm(strategy, experiment),
            unpack_page(page),
            *rest,
        )
        for visit, number, options, strategy, experiment, page, *rest in found
    ]
