from itertools import islice

from accounts import sql
from accounts.api_users import ensure_api_users
from recommender import refits

CROWD, CLAIMS = 3000, 20


def rows_read():
    return sql.rows(
        """SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
           WHERE relname = 'recommender_profile' OR oid IN (
               SELECT indexrelid FROM pg_index WHERE indrelid = 'recommender_profile'::regclass)"""
    )[0][0]


def test_a_claim_does_not_read_a_backlog_that_the_planner_has_not_heard_of():
    ensure_api_users([str(number) for number in range(CROWD)])
    sql.rows("INSERT INTO recommender_profile (user_id) SELECT id FROM accounts_user")
    sql.rows("ANALYZE recommender_profile")
    sql.rows("UPDATE recommender_profile SET refit_due_at = now()")
    claims = refits._claim()
    next(claims)
    before = rows_read()
    assert len(set(islice(claims, CLAIMS))) == CLAIMS
    assert CLAIMS <= rows_read() - before < CROWD
