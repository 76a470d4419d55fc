import io
import os
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db.models.functions import Now
from django.test import Client
from django.urls import reverse

from accounts.models import User
from catalog.formats.records import ItemRecord
from catalog.ingest import save_item, upsert_items
from catalog.models import Event, Item
from catalog.models.uploads import Upload, UploadChunk
from catalog.outcome import Outcome
from catalog.uploads import exports, histories, jobs, limits, storage
from recommender import feedback, indexing
from tests.formats.histories import SAMPLES, as_html, as_json, sample, zipped
from tests.web.helpers import PASSWORD, ids
from tests.web.uploading import after_work, send

SECRET = ("secretvideo", "Zanzibar volcano tortoises", "2025-03-04T05:06:07.890Z")


def upload(client, content, **fields):
    return after_work(client, send(client, "import_history", content, **fields))


def test_a_zip_is_imported_and_only_its_history_is_ever_stored(client, reader):
    export = zipped({"a/history.json": sample("en.json"), "a/film.mp4": os.urandom(3_000_000)})
    response = send(client, "import_history", export)
    assert Upload.objects.get().size == len(sample("en.json"))
    assert client.get(response.url)["Refresh"]
    page = after_work(client, response)
    assert "Watches added</th><td>5<" in page
    assert "ads and surveys</th><td>1<" in page
    assert Event.objects.filter(user=reader, item__owner=reader).count() == 5
    assert not UploadChunk.objects.exists()
    indexing.embed_waiting()
    assert "Refresh" not in client.get(response.url)


def test_the_html_and_the_json_make_no_doubles(client, reader):
    upload(client, as_json([SECRET]))
    page = upload(client, as_html([(*SECRET[:2], "Mar 3, 2025, 10:06:07 PM PDT")]))
    assert "here already</th><td>1<" in page
    assert Event.objects.count() == Item.with_private.filter(owner=reader).count() == 1


def test_a_title_is_gained_but_never_lost(client, reader):
    private = (SECRET[0], f"https://www.youtube.com/watch?v={SECRET[0]}", SECRET[2])
    for row in (private, SECRET, private):
        upload(client, as_json([row]))
    assert Item.with_private.get(owner=reader).title == SECRET[1]


@pytest.mark.parametrize("key", ["youtube:secretvideo", "secretvideo"])
def test_a_video_in_the_catalog_is_watched_there_and_left_as_it_is(client, reader, key):
    url = "https://youtu.be/secretvideo"
    upsert_items([ItemRecord(key, "Ours", url=url, given=frozenset({"url"}))], Outcome())
    upload(client, as_json([SECRET]))
    assert Event.objects.get().item == Item.objects.get(key=key, title="Ours")


def test_private_videos_reach_nobody_else(client, reader, api, admin_user):
    status_page = send(client, "import_history", as_json([SECRET])).url
    jobs.work()
    indexing.embed_waiting()
    item = Item.with_private.get(owner=reader)
    assert item.embedded

    ours, unknown = (api.post("/api/order", {"ids": [key]}) for key in (item.key, "unknown"))
    assert ours.status_code == unknown.status_code != 200
    api.send("other", [item.key])  # naming its id does not reach it either
    served, page = [], api.feed("other", page_size=100)
    while page["next"]:
        served += ids(page)
        page = api.get(page["next"])
    served += ids(page)
    assert len(served) > 250
    assert item.key not in served
    assert "Zanzibar" not in str(api.get("/api/events", user="other"))
    assert item.key not in "".join(exports.export_items())
    assert "".join(exports.export_events()).count(item.key) == 1  # the other user's own

    other = Client()
    other.force_login(admin_user)
    assert other.get(status_page).status_code == 404
    admin_pages = ["item/", f"item/{item.pk}/change/", "event/", "upload/"]
    admin_pages += [f"upload/{Upload.objects.get().pk}/change/"]
    pages = [
        "/",
        f"{reverse('search')}?q=volcano+tortoises",
        f"/admin/accounts/user/{reader.pk}/delete/",
    ]
    for name in ("item", "open_item"):
        assert other.get(reverse(name, args=[item.pk])).status_code == 404
    for path in [*pages, *(f"/admin/catalog/{p}" for p in admin_pages)]:
        assert "Zanzibar" not in other.get(path, follow=True).text, path


def test_an_ambiguous_zone_is_asked_for_without_a_second_upload(client, reader):
    response = send(client, "import_history", sample("en-IN-IST.html"))
    assert "times are in IST" in after_work(client, response)
    assert not Event.objects.exists()
    assert "not the time in" in after_work(client, client.post(response.url, {"timezone": "UTC"}))
    after_work(client, client.post(response.url, {"timezone": "Asia/Kolkata"}))
    assert f"{Event.objects.latest('timestamp').timestamp:%H:%M:%S}" == "15:37:44"


def test_an_abandoned_upload_is_deleted(client, reader):
    upload(client, sample("en-IN-IST.html"))
    storage.prune()
    assert UploadChunk.objects.exists()
    Upload.objects.update(changed_at=Now() - timedelta(hours=25))
    storage.prune()
    assert not UploadChunk.objects.exists()


def test_wrong_files_say_why(client, reader):
    assert "no YouTube watch history" in send(client, "import_history", zipped({"a": "b"})).text
    assert "no YouTube watches" in upload(client, "title\nTea")
    assert not UploadChunk.objects.exists()


def test_who_and_what_is_refused(client, monkeypatch):
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 0))  # the hour stays the same
    assert "login" in send(client, "import_history", "[]").url
    user = User.objects.create_user("reader@example.org", PASSWORD)
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(user)
    assert send(strict, "import_history", "[]").status_code == 403
    client.force_login(user)
    monkeypatch.setattr(limits, "MAX_EXPORT", 1000)
    assert send(client, "import_history", sample("en.json")).status_code == 413
    assert not Upload.objects.exists()
    assert [send(client, "import_history", "[]").status_code for _ in range(10)][-2:] == [302, 429]
    assert client.get(reverse("import_history")).status_code == 200


def test_the_command_takes_an_email_or_an_api_id(reader):
    out = io.StringIO()
    call_command("import_history", SAMPLES / "de.json", user="Reader@example.org", stdout=out)
    call_command("import_history", SAMPLES / "de.html", user="u1", stdout=out)
    assert "5 added, 0 unchanged, 2 skipped" in out.getvalue()
    assert Event.objects.filter(user=reader, item__embedded=True).count() == 5
    assert Event.objects.filter(user__external_id="u1").count() == 5
    with pytest.raises(CommandError, match="--timezone"):
        call_command("import_history", SAMPLES / "en-GB.html", user="u2")
    assert not User.objects.filter(external_id="u2").exists()


def test_nothing_lands_after_the_history_is_cleared(client, reader, monkeypatch):
    def cleared_first(*arguments):
        feedback.forget_all(reader.pk)
        return histories.add_history(*arguments)

    monkeypatch.setattr(jobs, "add_history", cleared_first)
    send(client, "import_history", as_json([SECRET]))
    jobs.work()
    assert not Event.objects.exists()
    assert not Item.with_private.filter(key__contains=SECRET[0]).exists()


def test_clearing_through_the_api_stops_an_import(api):
    api.client.post("/api/takeout?user=ann", sample("en.json"), content_type="application/json")
    assert Upload.objects.exists()
    assert api.client.delete("/api/events?user=ann&all=true").json() == {"deleted": 0}
    jobs.work()
    assert not Event.objects.exists()


def test_an_item_added_by_an_editor_absorbs_private_copies(client, reader):
    upload(client, as_json([SECRET]))
    public = Item(key=f"youtube:{SECRET[0]}", title="Tortoises")
    save_item(public, ["key", "title"])
    assert Event.objects.get(user=reader).item == public == Item.with_private.get(key=public.key)
