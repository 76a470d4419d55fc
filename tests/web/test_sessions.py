from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.test import Client

from accounts import sql
from accounts.sessions import SessionStore
from recommender import pruning
from recommender.personal_data import erase_user
from tests.web.helpers import PASSWORD

CROWD = 5000


def sign_in(user, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": user.email, "password": password})
    return client


def sessions_read():
    return sql.rows(
        """SELECT pg_stat_get_xact_tuples_returned(oid) + pg_stat_get_xact_tuples_fetched(oid)
           FROM pg_class WHERE relname = 'django_session'"""
    )[0][0]


def test_erasure_finds_an_accounts_sessions_without_reading_the_rest(reader, admin_user):
    new = {"password1": f"{PASSWORD}!", "password2": f"{PASSWORD}!"}
    changed = sign_in(reader).post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    assert changed.status_code == 302  # which gives that session another key
    other = sign_in(admin_user).session.session_key
    guest = SessionStore()
    guest.create()
    sql.rows(
        """INSERT INTO django_session SELECT left(session_key, 30) || n, session_data, expire_date
           FROM django_session, generate_series(2, %(crowd)s::int) n WHERE session_key = %(key)s""",
        {"crowd": CROWD, "key": guest.session_key},
    )
    sql.rows("ANALYZE django_session")
    assert Session.objects.count() == CROWD + 3

    before = sessions_read()
    erase_user(reader.pk)
    assert 2 <= sessions_read() - before < 20
    assert Session.objects.count() == CROWD + 1
    assert Session.objects.filter(pk=other).exists()


def test_a_session_stored_without_a_label_works_until_its_account_is_erased(reader, admin_user):
    sign_in(admin_user)
    sql.rows("UPDATE django_session SET session_key = right(session_key, 32)")
    keys = {int(row.get_decoded()[SESSION_KEY]): row.pk for row in Session.objects.all()}
    client = Client()
    client.cookies["sessionid"] = keys[reader.pk]
    assert client.get("/api/feed").status_code == 200
    erase_user(reader.pk)
    assert Session.objects.get().pk == keys[admin_user.pk]


def test_pruning_forgets_an_address_once_its_limit_has_passed(reader):
    sign_in(reader, "wrong")
    pruning.prune()
    assert sql.rows("UPDATE accounts_rate_limit SET expires = now() - interval '1 s' RETURNING 1")
    pruning.prune()
    assert not sql.rows("SELECT 1 FROM accounts_rate_limit")
