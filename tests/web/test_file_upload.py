import io

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from accounts.models import User
from catalog import ingest
from catalog.models import Event, Item
from catalog.models.uploads import Upload, UploadChunk
from catalog.uploads import jobs, tables
from recommender import indexing
from tests.web.helpers import PASSWORD
from tests.web.uploading import after_work, send

ITEMS = "id,name,link\nt1,<b>Tea</b>,\nt2,,\nt3,Café,ftp://x\nt4,Crème,\n"
IMPORT = {"import": "1", "timezone": "UTC"}


@pytest.fixture
def editor(client, admin_user):
    client.force_login(admin_user)
    return client


def imported(client, kind, content):
    response = send(client, f"admin:upload_{kind}", content)
    after_work(client, response)
    return after_work(client, client.post(response.url, IMPORT))


def download(client, name, *args):
    return b"".join(client.get(reverse(f"admin:{name}", args=args)).streaming_content)


def test_a_preview_comes_before_anything_is_written(editor):
    response = send(editor, "admin:upload_items", ITEMS)
    page = after_work(editor, response)
    assert "2 good rows" in page
    assert "&lt;b&gt;Tea" in page
    assert "<td>3</td><td>title is missing</td>" in page
    assert not Item.objects.filter(key="t1").exists()
    page = after_work(editor, editor.post(response.url, IMPORT))
    assert "2 added, 0 updated, 0 unchanged, 2 skipped" in page
    assert b'"4","url' in download(editor, "upload_problems", Upload.objects.get().pk)
    assert not UploadChunk.objects.exists()
    assert "0 added, 1 updated, 1 unchanged" in imported(editor, "items", ITEMS.replace("Tea", "T"))


def test_files_as_excel_saves_them(editor):
    assert "2 added" in imported(editor, "items", ITEMS.replace(",", "\t").encode("utf-16"))
    assert Item.objects.get(key="t4").title == "Crème"
    assert "CSV UTF-8" in imported(editor, "items", ITEMS.encode("cp1252"))
    assert Item.objects.get(key="t4").title == "Crème"


def test_an_unclear_date_order_is_asked_for_and_previewed(editor):
    response = send(editor, "admin:upload_events", "user,item,time\nann,t1,01/02/2024 10:00")
    page = after_work(editor, response)
    assert "Choose which below" in page
    assert 'name="import"' not in page
    answer = IMPORT | {"date_order": "dmy", "timezone": "Europe/Paris"}
    assert "1 February 2024, 09:00 UTC" in after_work(editor, editor.post(response.url, answer))
    assert not Event.objects.exists()
    assert "No item has the id" in after_work(editor, editor.post(response.url, answer))
    assert Event.objects.get().timestamp.isoformat() == "2024-02-01T09:00:00+00:00"


def test_an_unreadable_or_cancelled_file_is_dropped(editor):
    page = after_work(editor, send(editor, "admin:upload_items", "a,b\n1,2"))
    assert "needs a header row" in page
    response = send(editor, "admin:upload_items", ITEMS)
    assert "cancelled" in after_work(editor, editor.post(response.url, {"cancel": "1"}))
    assert not UploadChunk.objects.exists()


@pytest.mark.parametrize(
    ("kills", "ending"), [(1, "3 added, 0 updated, 2 unchanged"), (5, "5 times")]
)
def test_a_killed_import_carries_on_by_itself_but_not_for_ever(editor, monkeypatch, kills, ending):
    response = send(editor, "admin:upload_items", "title\n" + "\n".join("abcde"))
    after_work(editor, response)
    editor.post(response.url, IMPORT)
    with monkeypatch.context() as patch:
        patch.setattr(ingest, "BATCH", 2)
        patch.setattr(tables, "STEP", 3)
        patch.setattr(jobs, "_advance", lambda *_: exit())
        for _ in range(kills):
            with pytest.raises(SystemExit):
                jobs.work()
    assert ending in after_work(editor, response)


@pytest.mark.parametrize(
    ("granted", "allowed"),
    [
        ([], []),
        (["add_item", "view_event"], ["export_events"]),
        (["add_item", "change_item"], ["upload_items", "export_items"]),
        (["add_event"], ["upload_events"]),
    ],
)
def test_permissions_are_those_of_items_and_events(editor, granted, allowed):
    theirs = send(editor, "admin:upload_items", ITEMS).url
    staff = User.objects.create_user("staff@example.org", PASSWORD, is_staff=True)
    staff.user_permissions.set(Permission.objects.filter(codename__in=granted))
    client = Client(enforce_csrf_checks=True)
    client.force_login(staff)
    for page in ("upload_items", "upload_events", "export_items", "export_events"):
        assert client.get(reverse(f"admin:{page}")).status_code == (200 if page in allowed else 403)
    assert client.get(theirs).status_code == (200 if "upload_items" in allowed else 404)
    assert send(client, "admin:upload_items", ITEMS).status_code == 403  # it has no CSRF token


def test_exported_items_come_back_the_same(editor):
    header = "id,title,category,tags,media_url,is_short,language\n"
    rows = '-1,=1+1,Sums,"a, b|",https://a.example/1.mp3,yes,fr\nbare,How volcanoes erupt,,,,,'
    imported(editor, "items", header + rows)
    indexing.embed_waiting()
    export = download(editor, "export_items")
    assert b'"\'-1","\'=1+1"' in export
    before = list(Item.objects.order_by("key").values())
    assert f"0 added, 0 updated, {len(before)} unchanged" in imported(editor, "items", export)
    assert list(Item.objects.order_by("key").values()) == before

    columns = ["key", "title", "category", "tags", "media_url", "is_short", "language"]
    columns += ["category_is_automatic", "tags_are_automatic", "language_is_automatic"]
    ours = Item.objects.filter(key__in=["-1", "bare"]).order_by("key")
    before = list(ours.values(*columns))
    assert [item["category_is_automatic"] for item in before] == [False, True]
    ours.delete()
    assert "2 added" in imported(editor, "items", export)
    indexing.embed_waiting()
    assert list(ours.values(*columns)) == before


def test_exported_events_never_go_to_the_wrong_user(api, settings, tmp_path):
    account = User.objects.create_user("ann@example.org", PASSWORD)
    first, second = Item.objects.all()[:2]
    Event.objects.create(user=account, item=first, timestamp="2024-01-02T03:04:05.678901Z", type=2)
    api.send("ann@example.org", [second.key])
    events = Event.objects.order_by("timestamp").values_list("user", "item", "timestamp", "type")
    before, path = list(events), tmp_path / "events.csv"
    call_command("export_events", path)
    assert path.read_text().count("ann@") == 1

    def load_afresh():
        Event.objects.all().delete()
        call_command("import_events", path, stdout=io.StringIO(), stderr=io.StringIO())
        return list(events.all())

    assert load_afresh() == before
    key, settings.SECRET_KEY = settings.SECRET_KEY, "another site's key"
    elsewhere = load_afresh()
    assert elsewhere[0][0] not in (before[0][0], before[1][0])
    assert [event[1:] for event in elsewhere] == [event[1:] for event in before]
    settings.SECRET_KEY = key
    account.delete()
    assert load_afresh() == before[1:]
