"""Django in this process, on the sample catalog. No worker runs unless a test calls one's job."""

import random
import secrets

import pytest

from accounts.keys import create_server_key
from accounts.models import User
from catalog.sample import load_sample
from recommender import feeds, indexing
from recommender.requests import Cursor
from recommender.store.state import load_site_model
from tests.web.helpers import PASSWORD, Api


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        load_sample()
        indexing.embed_waiting()


@pytest.fixture(autouse=True)
def database(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    load_site_model.cache_clear()  # its versions are rolled back with each test


@pytest.fixture(autouse=True)
def seeded_visits(monkeypatch):
    """The first half of a visit's id seeds its pages, so every run draws the same."""
    rng = random.Random(0)

    def new_visit():
        return Cursor(rng.randbytes(6).hex() + secrets.token_hex(6), 0)

    monkeypatch.setattr(Cursor, "new_visit", new_visit)


@pytest.fixture
def api():
    return Api(create_server_key("tests"))


@pytest.fixture
def no_retries(monkeypatch):
    """Every request without a cursor is a new visit, as if seconds had passed."""
    monkeypatch.setattr(feeds, "RETRY_SECONDS", 0)


@pytest.fixture
def reader(client):
    user = User.objects.create_user("reader@example.org", PASSWORD)
    client.force_login(user)
    return user


@pytest.fixture
def admin_user():
    return User.objects.create_superuser("admin@example.org", PASSWORD)
