"""A bulk import starves no refit. The tests look at the order of the work, and not at its speed."""

import time
from contextlib import contextmanager

import pytest

from recommender import indexing
from tests.local.processes import frozen, wait_for

CROWD = 2000
YEAR = 365 * 86400


@pytest.fixture
def item(site):
    """The id of one. Afterwards, the backlog that the test has left is dropped."""
    yield site.ask("SELECT key FROM catalog_item WHERE servable")
    site.ask("UPDATE recommender_profile SET refit_due_at = NULL RETURNING 1")
    site.ask("UPDATE catalog_item SET needs_embedding = false WHERE NOT embedded RETURNING 1")


@contextmanager
def all_due_at_once(site):
    """Holds the scheduler back, so that the workers get no head start on the backlog."""
    with frozen(site.find(" beat ")):
        yield
        coming = """SELECT count(*) FROM recommender_profile
                    WHERE refit_due_at > now() AND fitted_version < history_version"""
        wait_for(lambda: site.ask(coming) == 0, 120)


def send(site, users, item, moment):
    events = [{"user": user, "item": item, "timestamp": moment} for user in users]
    status, answer = site.request("/api/events", events, site.key)
    assert (status, answer["added"]) == (200, len(users))


def crowd(name):
    return [f"{name}-{number}" for number in range(CROWD)]


def fit_time(site, user):
    query = """SELECT fitted_at FROM recommender_profile JOIN accounts_user ON id = user_id
               WHERE external_id = %s AND parameters IS NOT NULL"""
    return wait_for(lambda: site.ask(query, user), 120)


def fitted_before(site, user, crowd_name):
    query = """SELECT count(*) FROM recommender_profile JOIN accounts_user ON id = user_id
               WHERE starts_with(external_id, %s) AND fitted_at < %s"""
    return site.ask(query, crowd_name, fit_time(site, user))


def test_a_click_goes_before_an_imported_log(site, item, tmp_path):
    lines = [f"{user},{item},{time.time() - YEAR:.0f}" for user in crowd("old")]
    (tmp_path / "log.csv").write_text("\n".join(["user,item,timestamp", *lines]))
    with all_due_at_once(site):
        assert f"{CROWD:,} added" in site.run("import_events", tmp_path / "log.csv")
        send(site, ["ada"], item, time.time())
    assert fitted_before(site, "ada", "old") < CROWD / 10


def test_a_click_goes_before_an_import_of_events_as_new_as_itself(site, item):
    """It comes in mid-import, so it is neither the latest event nor the one that waited longest."""
    with all_due_at_once(site):
        send(site, crowd("new-first"), item, time.time())
        send(site, ["ben"], item, time.time())
        send(site, crowd("new-second"), item, time.time())
    assert fitted_before(site, "ben", "new") < CROWD / 10


def test_an_old_history_is_not_put_off_by_every_later_click(site, item):
    with all_due_at_once(site):
        send(site, ["cy", "di"], item, time.time() - YEAR)
        send(site, crowd("live"), item, time.time())
        # As if each had clicked in a request of their own.
        site.ask(
            """UPDATE recommender_profile SET refit_due_at = refit_due_at + id * interval '1 us'
               FROM accounts_user WHERE id = user_id AND starts_with(external_id, 'live')
               RETURNING 1"""
        )
    assert fitted_before(site, "cy", "live") < CROWD / 10


def test_a_click_is_fitted_while_the_encoder_works_through_an_import(site, item):
    story = "A long account of tides, harbours and the people who live by them. " * 20
    rows = [{"title": f"Bulk {n}", "description": f"{n}. {story}"} for n in range(3 * CROWD)]
    assert site.request("/api/items", rows, site.key)[1]["added"] == len(rows)
    is_encoding = """SELECT NOT pg_try_advisory_xact_lock(hashtext(%s)) AND bool_or(NOT embedded)
                     FROM catalog_item"""
    wait_for(lambda: site.ask(is_encoding, indexing.LOCK), 120)
    send(site, ["eve"], item, time.time())
    fit_time(site, "eve")
    assert site.ask(is_encoding, indexing.LOCK)
