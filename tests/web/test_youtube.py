"""Against a mock that follows the API's reference for videos.list and videoCategories.list."""

import json
import logging
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.db.models.functions import Now

from catalog.formats.records import ItemRecord
from catalog.ingest import edit_items, upsert_items
from catalog.models import Category, Item, Source
from catalog.models.uploads import VideoLookup
from catalog.outcome import Outcome
from catalog.youtube.lookups import look_up_due
from recommender import indexing
from tests.sources.server import running

KEY = "a-secret-api-key"
CATEGORIES = {"10": {"title": "Music"}, "20": {"title": "Gaming"}}


class YouTube:
    def __init__(self):
        self.videos, self.calls, self.quota, self.broken = {}, 0, 10_000, None

    def get(self, path, default):
        return self.answer

    def answer(self, request):
        self.calls += 1
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        ids = query["id"].split(",")
        if self.broken:
            return request.answer(*self.broken)
        if query["key"] != KEY:
            return self.refuse(request, 400, "badRequest")
        if self.calls > self.quota:
            return self.refuse(request, 403, "quotaExceeded")
        if len(ids) > 50 or query["part"] != "snippet":
            return self.refuse(request, 400, "invalidFilters")
        known = {"/v3/videos": self.videos, "/v3/videoCategories": CATEGORIES}[url.path]
        items = [{"id": name, "snippet": known[name]} for name in ids if name in known]
        return request.answer(json.dumps({"items": items}))

    def refuse(self, request, code, reason):
        error = {"code": code, "message": request.path, "errors": [{"reason": reason}]}
        request.answer(json.dumps({"error": error}), code)


@pytest.fixture
def youtube(settings):
    with running() as server:
        settings.YOUTUBE_API_URL, settings.YOUTUBE_API_KEY = f"{server.url}/v3", KEY
        settings.FETCH_PRIVATE_ADDRESSES = True
        server.pages = YouTube()
        yield server.pages


def add_videos(youtube, count, **whose):
    whose = whose or {"source_id": Source.objects.create(url="http://127.0.0.1/feed").pk}
    videos = [f"video{n:06}" for n in range(count)]
    youtube.videos |= {video: {"categoryId": "20", "tags": ["chess", "blitz"]} for video in videos}
    upsert_items(
        [ItemRecord(f"youtube:{v}", "How volcanoes erupt") for v in videos], Outcome(), **whose
    )


def labels():
    videos = Item.with_private.filter(key__startswith="youtube:").order_by("pk")
    return list(videos.values_list("category__name", "tags"))


def age(days):
    VideoLookup.objects.update(asked_at=Now() - timedelta(days=days))


def test_videos_are_asked_for_once_and_fifty_at_a_time(youtube, reader, admin_user):
    add_videos(youtube, 60, owner_id=reader.pk)
    add_videos(youtube, 2, owner_id=admin_user.pk)
    del youtube.videos["video000002"], youtube.videos["video000003"]["tags"]
    look_up_due()
    look_up_due()
    assert youtube.calls == 3
    assert labels()[2:4] == [("", []), ("Gaming", [])]
    assert labels().count(("Gaming", ["chess", "blitz"])) == 60


def test_it_replaces_automatic_labels_and_keeps_an_editors(youtube):
    add_videos(youtube, 2)
    indexing.embed_waiting()
    chosen = Category.objects.create(name="Chosen")
    edit_items(Item.objects.filter(key="youtube:video000000"), category=chosen)
    look_up_due()
    indexing.embed_waiting()
    assert labels() == [("Chosen", ["chess", "blitz"]), ("Gaming", ["chess", "blitz"])]

    edit_items(Item.objects.filter(key="youtube:video000001"), tags=["mine"])
    youtube.videos = {video: {"categoryId": "10", "tags": ["new"]} for video in youtube.videos}
    age(26)
    look_up_due()
    assert labels() == [("Chosen", ["new"]), ("Music", ["mine"])]


@pytest.mark.parametrize("gone", ["video", "key"])
def test_what_cannot_be_renewed_is_dropped_within_30_days(youtube, settings, gone):
    add_videos(youtube, 1)
    look_up_due()
    indexing.embed_waiting()
    youtube.videos.clear()
    settings.YOUTUBE_API_KEY = "" if gone == "key" else KEY
    age(29.9)
    look_up_due()
    indexing.embed_waiting()
    [(category, tags)] = labels()
    assert category not in ("", "Gaming")
    assert "chess" not in tags


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ({"quota": 0}, "quota is spent"),
        ({"broken": ("Oops", 503)}, "status 503"),
        ({"broken": ("<html>", 200)}, "documented form"),
        ({}, "refused the key"),
    ],
)
def test_a_refusal_pauses_it_and_the_key_stays_out_of_logs(
    youtube, settings, caplog, fault, logged
):
    caplog.set_level(logging.DEBUG)
    add_videos(youtube, 1)
    vars(youtube).update(fault)
    settings.YOUTUBE_API_KEY = KEY if fault else f"{KEY}-mistyped"
    look_up_due()
    look_up_due()
    assert (youtube.calls, labels()) == (1, [("", [])])
    assert logged in caplog.text
    assert KEY not in caplog.text
    if not fault:
        settings.YOUTUBE_API_KEY = KEY
        look_up_due()
        assert labels() == [("Gaming", ["chess", "blitz"])]


def test_nothing_is_asked_without_a_key(youtube, settings):
    add_videos(youtube, 1)
    settings.YOUTUBE_API_KEY = ""
    look_up_due()
    assert youtube.calls == 0


def test_the_list_of_categories_does_not_show_what_a_history_holds(youtube, reader, monkeypatch):
    monkeypatch.setitem(CATEGORIES, "39", {"title": "Horror"})
    add_videos(youtube, 2, owner_id=reader.pk)
    youtube.videos["video000001"] = {"categoryId": "39"}
    look_up_due()
    assert [category for category, _ in labels()] == ["Gaming", ""]
    assert Category.objects.filter(name="Pets & Animals").exists()
    assert not Category.objects.filter(name="Horror").exists()
