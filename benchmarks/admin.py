"""How long the admin's lists and the dashboard take to open on a large, generated site.

It leaves the scratch site full of rows that cannot be served, so it runs after the other parts.
"""

import statistics
import time

from django.db import connection
from django.test import Client

from accounts.models import User
from benchmarks.timing import Comparison
from catalog.models import Item
from recommender.editorial import rollup
from recommender.models import Experiment

BUDGET = 0.3
ROUNDS = 5
EVENTS_PER_USER = 100
PAGES = {
    "index": "",
    "items": "catalog/item/",
    "items, page 1,000": "catalog/item/?p=1000",
    "items by title": "catalog/item/?o=1",
    "items, a filter with no match": "catalog/item/?status=failed",
    "items, a rare word": "catalog/item/?q=octopus",
    "items, a word in half of them": "catalog/item/?q=episode",
    "categories": "catalog/category/",
    "events": "catalog/event/",
    "events, a type with no match": "catalog/event/?type__exact=3",
    "events of a user": "catalog/event/?q=generated-7",
    "users": "accounts/user/",
    "fitted models": "recommender/profile/",
    "dashboard": "recommender/dashboard/?days=90",
    "experiment": "recommender/experiment/{experiment}/change/",
}

# Vectors are marked private, which keeps them out of the HNSW index that the admin never reads.
FILL = """
SET session_replication_role = replica;
INSERT INTO catalog_item (key, {columns})
SELECT 'generated-' || n, {columns} FROM generate_series(1, {items}) n
JOIN (SELECT row_number() OVER () - 1 AS place, * FROM catalog_item) real
ON place = n % (SELECT count(*) FROM catalog_item);
INSERT INTO catalog_embedding (item_id, vector, model, private, words)
SELECT id, (SELECT vector FROM catalog_embedding LIMIT 1), '', true,
       to_tsvector('english', title || ' ' || description || repeat(' episode', id::int % 2))
FROM catalog_item WHERE key LIKE 'generated-%';
INSERT INTO accounts_user (password, is_superuser, is_active, is_staff, external_id)
SELECT '', false, true, false, 'generated-' || n FROM generate_series(1, {users}) n;
CREATE TEMPORARY TABLE generated AS SELECT id FROM accounts_user WHERE external_id ^@ 'generated-';
CREATE TEMPORARY TABLE numbered AS
SELECT row_number() OVER () - 1 AS place, id AS item FROM catalog_item;
INSERT INTO recommender_profile (user_id, refit_due_at) SELECT id, now() FROM generated;
INSERT INTO catalog_event (user_id, item_id, timestamp, type)
SELECT id, item, now() - n * interval '1 day' + id * interval '1 s', 1
FROM generated, generate_series(1, {each}) n, numbered WHERE place = (id * 7919 + n) % {span};
INSERT INTO recommender_servedpage (user_id, visit, number, strategy, experiment, options, stamp,
                                    items, novel_count, blend, page, served_at)
SELECT id, id || '-' || n, 0, 'adaptive', {experiment}, '', '', items, 0, random(),
       convert_to(json_build_array(entries)::text, 'UTF8'), now() - n * interval '25 hours'
FROM (SELECT id, n, array_agg(item) AS items, json_agg(json_build_array(item, 'similar')) AS entries
      FROM generated, generate_series(1, 5) n, generate_series(0, 9) slot, numbered
      WHERE place = (id * 7919 + n + slot) % {span} GROUP BY 1, 2) page;
RESET session_replication_role
"""


def compare(items: int = 100_000, events: int = 2_000_000) -> list[Comparison]:
    experiment = Experiment.objects.create(
        name="generated",
        strategy_a="adaptive",
        strategy_b="adaptive",
        started_at="2000-01-01T00:00Z",
    )
    _fill(items, events, experiment.pk)
    rollup.roll_up()
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark@example.org"))
    return [
        Comparison(
            f"admin: {name}",
            "the time allowed",
            _seconds(client, f"/admin/{address.format(experiment=experiment.pk)}"),
            BUDGET,
            1,
        )
        for name, address in PAGES.items()
    ]


def _fill(items: int, events: int, experiment: int) -> None:
    fields = [field for field in Item._meta.fields if not getattr(field, "generated", False)]
    statement = FILL.format(
        columns=", ".join(str(field.column) for field in fields if field.name not in ("id", "key")),
        items=max(items - Item.objects.count(), 0),
        span=items,
        users=events // EVENTS_PER_USER,
        each=EVENTS_PER_USER,
        experiment=experiment,
    )
    with connection.cursor() as cursor:
        cursor.execute(statement)
        cursor.execute("VACUUM ANALYZE")


def _seconds(client: Client, address: str) -> float:
    laps = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        if (status := client.get(address).status_code) != 200:
            raise RuntimeError(f"{address} answered {status}.")
        laps.append(time.perf_counter() - started)
    return statistics.median(laps)
