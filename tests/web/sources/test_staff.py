"""The commands and the admin."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import User
from catalog.categories import keep_name
from catalog.formats.feeds.addresses import channel_feed
from catalog.models import Category, Item, Source
from tests.sources.documents import ATOM, CHANNEL, item, opml, rss

ADMIN = "/admin/catalog/source/"
FEED = rss(item("Peas", guid="1"), item("Beans", guid="2"))
PAGE = """<html><link rel="alternate" type="application/rss+xml" href="/gone">
          <link rel="alternate" type="application/rss+xml" href="/feed">"""


@pytest.fixture
def staff(client, admin_user):
    client.force_login(admin_user)
    return client


def form(url, **changes):
    return {"url": url, "poll_minutes": 30, "active": "on", **changes}


def test_add_source_finds_a_sites_feed_and_its_items_can_be_served(server, capsys):
    feed = server.serve("/feed", FEED)
    for address in (server.serve("/", PAGE), feed, server.url):
        call_command("add_source", address, "--category", "Allotments")
    source = Source.objects.get(url=feed)
    assert source.items.filter(servable=True, category__name="Allotments").count() == 2
    assert Source.objects.count() == 1
    assert capsys.readouterr().out.count("Already subscribed") == 2


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("{}/missing", "404 Not Found. Nothing was added"),
        ("{}/page", "advertises none"),
        ("file:///feed", "not an http"),
        ("two words", "not an http"),
        ("missing.opml", "Cannot read missing.opml: No such file"),
    ],
)
def test_add_source_explains_a_bad_address(server, typed, message):
    server.serve("/page", "<html>Hello")
    with pytest.raises(CommandError, match=message):
        call_command("add_source", typed.format(server.url))
    assert not Source.objects.exists()


def test_opml_goes_in_and_out(server, tmp_path, capsys):
    listed = opml(
        f"""<outline text="Sky"><outline text="Mine" xmlUrl="{server.serve("/atom", ATOM)}"/>
        </outline><outline xmlUrl="{server.url}/down"/><outline xmlUrl="nonsense"/>"""
    )
    call_command("add_source", server.serve("/list", listed))
    out, err = capsys.readouterr()
    assert "2 added, 0 already there, 1 skipped" in out and "404" in err and "Line 4" in err
    assert Item.objects.get(source__title="Mine").category.name == "Sky"
    before = set(Source.objects.values_list("url", "title", "category"))
    call_command("export_sources", tmp_path / "out.opml")
    Source.objects.all().delete()
    call_command("add_source", tmp_path / "out.opml")
    assert set(Source.objects.values_list("url", "title", "category")) == before


def test_the_admin_adds_by_address(staff, server, settings):
    feed = server.serve("/feed", FEED)
    assert "404 Not Found" in staff.post(f"{ADMIN}add/", form(f"{server.url}/missing")).text
    assert staff.post(f"{ADMIN}add/", form(server.serve("/", PAGE))).status_code == 302
    assert "already exists" in staff.post(f"{ADMIN}add/", form(feed)).text
    assert Source.objects.get(next_poll_at__lte=timezone.now()).url == feed
    settings.FETCH_PRIVATE_ADDRESSES = False
    assert "private address" in staff.post(f"{ADMIN}add/", form(server.url)).text


def test_the_admin_takes_subscriptions_csv_and_gives_opml(staff):
    def upload(text):
        file = SimpleUploadedFile("Abos.csv", text.encode())
        return staff.post(f"{ADMIN}upload/", {"file": file}, follow=True).text

    assert "lists no feeds" in upload("nothing")
    assert "1 added" in upload(f"ID,URL,Titel\n{CHANNEL},,Holz")
    assert "1 already there" in upload(f"ID,URL,Titel\n{CHANNEL},,Holz")
    assert channel_feed(CHANNEL) in staff.get(f"{ADMIN}export/").text


def test_the_admin_shows_errors_and_fetches_now(staff, poll):
    poll(rss(title="&lt;script&gt;"))
    source = poll(status=410).source
    page = staff.get(ADMIN, {"health": "failing"}).text
    assert "410 Gone" in page and "&lt;script&gt;" in page
    assert staff.get(f"{ADMIN}{source.pk}/fetch/").status_code == 405
    assert "Being fetched: 1" in staff.post(f"{ADMIN}{source.pk}/fetch/", follow=True).text
    assert Source.objects.filter(active=True, next_poll_at__lte=timezone.now()).exists()


def test_a_sources_category_passes_to_items_that_no_editor_moved(staff, poll):
    source = poll(FEED).source
    chosen, moved = Category.objects.exclude(name="")[:2]
    source.items.filter(title="Beans").update(category=moved)
    staff.post(f"{ADMIN}{source.pk}/change/", form(source.url, category=chosen.pk))
    found = dict(source.items.values_list("title", "category"))
    assert found == {"Peas": chosen.pk, "Beans": moved.pk}


def test_deleting_says_that_items_stay_and_they_can_be_hidden_first(staff, poll):
    source = poll(FEED).source
    assert "Beans" in staff.get("/admin/catalog/item/", {"source__id__exact": source.pk}).text
    assert "items (2) stay" in staff.get(f"{ADMIN}{source.pk}/delete/").text
    for action in ("hide_items", "delete_selected"):
        staff.post(ADMIN, {"action": action, "_selected_action": source.pk, "post": "yes"})
    assert not Source.objects.exists()
    assert Item.objects.filter(key__startswith="feed:", hidden=True).count() == 2


@pytest.mark.parametrize("path", ["upload/", "export/", "1/fetch/"])
def test_staff_need_permission(client, path):
    client.force_login(User.objects.create_user("editor@example.org", is_staff=True))
    assert client.post(ADMIN + path).status_code == 403


def test_a_stopped_source_that_is_added_again_stays_stopped(server, tmp_path):
    feed = server.serve("/feed", FEED)
    Source.objects.create(url=feed, active=False)
    listed = tmp_path / "feeds.opml"
    listed.write_text(f'<opml><body><outline xmlUrl="{feed}"/></body></opml>')
    for typed in (feed, server.serve("/", PAGE), str(listed)):
        call_command("add_source", typed)
    source = Source.objects.get()
    assert not source.active and not source.items.exists()


def test_a_new_source_follows_a_renamed_category(server):
    garden = Category.objects.create(name="Back garden")
    keep_name("Allotments", garden)
    call_command("add_source", server.serve("/feed", FEED), "--category", "allotments")
    assert Source.objects.get().category == garden
