"""The site's own catalog and log, for replay and learning."""

from dataclasses import fields, replace

import numpy as np

from accounts import sql
from accounts.models import User
from recommender.engine.candidates import Items
from recommender.evaluation.dataset import Dataset
from recommender.store.catalog import describe
from recommender.store.histories import load_log

PART = 20_000


def load_dataset(latest_events: int, unwatched_items: int | None = None) -> Dataset:
    """Private items are left out, since a replay would offer them to other readers."""
    log = load_log(latest_events)
    found = sql.rows(
        """SELECT id, published_at IS NULL FROM catalog_item
           WHERE owner_id IS NULL AND id IN (
               SELECT unnest(%(watched)s::int8[]) UNION ALL
               (SELECT id FROM catalog_item WHERE servable
                ORDER BY published DESC LIMIT %(others)s::int8))
           ORDER BY id""",
        {"watched": sql.array(np.unique(log.items).tolist()), "others": unwatched_items},
    )
    items = _describe_all([pk for pk, _ in found])
    log = log.select(np.isin(log.items, items.ids))
    user_ids, users = np.unique(log.users, return_inverse=True)

    # The day on which an old log's undated item was imported says nothing of its age then.
    first_event = np.full(len(items.ids), np.inf)
    np.minimum.at(first_event, np.searchsorted(items.ids, log.items), log.times)
    undated = np.isin(items.ids, [pk for pk, has_no_date in found if has_no_date])
    published = np.where(undated & (items.published > first_event), np.nan, items.published)

    keys = dict(
        sql.rows(
            "SELECT id, key FROM catalog_item WHERE id = ANY(%(ids)s::int8[])",
            {"ids": sql.array(items.ids.tolist())},
        )
    )
    names = dict(User.objects.exclude(external_id=None).values_list("pk", "external_id"))
    return Dataset(
        items.ids,
        [keys.get(pk, "") for pk in items.ids.tolist()],
        items.vectors,
        items.categories,
        items.incongruity,
        items.surprise,
        published,
        replace(log, users=users),
        [names.get(pk) or f"account {pk}" for pk in user_ids.tolist()],
    )


def _describe_all(ids: list[int]) -> Items:
    parts = [describe(ids[start : start + PART]) for start in range(0, len(ids) + 1, PART)]
    return Items(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Items)))
