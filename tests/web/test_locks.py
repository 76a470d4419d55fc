"""The indexer locks items, profiles and then the version. Others must not cross that order."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from accounts import sql
from accounts.models import User
from catalog import ingest
from catalog.events import add_events
from catalog.formats.feeds.documents import read_feed
from catalog.formats.records import EventRecord
from catalog.models import CatalogVersion, Item, Source
from catalog.outcome import Outcome
from catalog.sources.storing import store_entries
from recommender import feedback
from recommender.indexing.categorising import refit_readers_of
from recommender.models import SiteState
from recommender.personal_data import erase_user
from tests.sources.documents import YOUTUBE
from tests.web.bare import add, item, record

VIDEO = record("youtube:aaaaaaaaaa1", "A video")


def committed(job, *arguments):
    """Starts a job on a connection of its own, outside the test's transaction."""

    def run():
        try:
            return job(*arguments)
        finally:
            connection.close()

    threads = ThreadPoolExecutor(1)
    future = threads.submit(run)
    threads.shutdown(wait=False)
    return future


def wait_until_blocked(job):
    while not (job.done() or sql.rows("SELECT FROM pg_locks WHERE NOT granted")):
        sql.rows("SELECT pg_sleep(0.01)")


@pytest.fixture
def owner():
    def create():
        user = User.objects.create()
        add(VIDEO, owner=user, embed=False)
        add_events([EventRecord(0, "", VIDEO.id, 1e9, "watch")], Outcome(), user.pk)
        return user

    def clean_up():
        erase_user(user.pk)
        Item.objects.filter(key__startswith="youtube:").delete()
        Source.objects.all().delete()
        SiteState.objects.update(user_was_deleted=False)

    user = committed(create).result()
    yield user.pk
    committed(clean_up).result()


@transaction.atomic
def poll(owner):
    """Stores another video first, and then the one that is locked."""
    source = Source.objects.create(url="https://videos.example/")
    store_entries(source, read_feed(YOUTUBE, source.url).entries)


@pytest.mark.parametrize(
    "writer", [feedback.forget_all, erase_user, lambda owner: add(VIDEO, embed=False), poll]
)
def test_a_writer_that_waits_for_the_indexer_holds_nothing_that_it_needs(
    owner, writer, monkeypatch
):
    monkeypatch.setattr(ingest, "BATCH", 1)

    @transaction.atomic
    def index():
        video = Item.with_private.select_for_update(no_key=True).get(pk=item(VIDEO.id).pk)
        writing = committed(writer, owner)
        wait_until_blocked(writing)
        refit_readers_of([video.pk])
        CatalogVersion.objects.select_for_update().get()
        return writing

    committed(index).result().result()
    assert not Item.with_private.filter(owner=owner).exists()


def test_two_writers_may_add_the_same_items_in_opposite_orders(owner):
    keys = [f"youtube:{letter}" for letter in "dcba"]

    @transaction.atomic
    def reserve():
        ingest.reserve_items(["youtube:a"])
        writing = committed(lambda: add(*(record(key, "New") for key in keys), embed=False))
        wait_until_blocked(writing)
        ingest.reserve_items(["youtube:c"])
        return writing

    committed(reserve).result().result()
    assert Item.objects.filter(title="New").count() == 4
    assert item("youtube:d").pk < item("youtube:b").pk
