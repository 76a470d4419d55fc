"""The indexer locks items, profiles and then the version. Others must not cross that order."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from accounts import sql
from accounts.models import User
from catalog.events import add_events
from catalog.formats.records import EventRecord
from catalog.models import CatalogVersion, Item
from catalog.outcome import Outcome
from recommender import feedback
from recommender.indexing.categorising import refit_readers_of
from recommender.models import SiteState
from recommender.personal_data import erase_user
from tests.web.bare import add, item, record

VIDEO = record("locked", "A video")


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


@pytest.fixture
def owner():
    def create():
        user = User.objects.create()
        add(VIDEO, owner=user, embed=False)
        add_events([EventRecord(0, "", VIDEO.id, 1e9, "watch")], Outcome(), user.pk)
        return user

    def clean_up():
        erase_user(user.pk)
        Item.objects.filter(key=VIDEO.id).delete()
        SiteState.objects.update(user_was_deleted=False)

    user = committed(create).result()
    yield user.pk
    committed(clean_up).result()


@pytest.mark.parametrize(
    "writer", [feedback.forget_all, erase_user, lambda owner: add(VIDEO, embed=False)]
)
def test_a_writer_that_waits_for_the_indexer_holds_nothing_that_it_needs(owner, writer):
    @transaction.atomic
    def index():
        video = Item.with_private.select_for_update(no_key=True).get(pk=item(VIDEO.id).pk)
        writing = committed(writer, owner)
        while not (writing.done() or sql.rows("SELECT FROM pg_locks WHERE NOT granted")):
            sql.rows("SELECT pg_sleep(0.01)")
        refit_readers_of([video.pk])
        CatalogVersion.objects.select_for_update().get()
        return writing

    committed(index).result().result()
    assert not Item.with_private.filter(owner=owner).exists()
