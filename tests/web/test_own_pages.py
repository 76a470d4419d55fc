"""History, insights and settings."""

import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from accounts.models import User
from catalog import ingest
from catalog.models import Event, Item
from recommender import insights, refits
from recommender.models import Profile
from recommender.store import served
from recommender.store.state import load_state
from tests.web.helpers import PASSWORD, categories
from tests.web.reading import front_page, links, next_address


def watch(user, items, step=timedelta(minutes=2)):
    start = timezone.now() - step * len(items)
    return Event.objects.bulk_create(
        Event(user=user, item=item, timestamp=start + step * n) for n, item in enumerate(items)
    )


def entries(response):
    return [int(pk) for pk in re.findall(r'id="entry-(\d+)"', response.text)]


def test_history_shows_private_and_removed_items_to_their_reader_alone(client, reader):
    gone = Item.objects.first()
    mine = Item.objects.create(key="m", title="My secret", owner=reader, category=gone.category)
    watch(reader, [gone, mine])
    ingest.remove_items(Item.objects.filter(pk=gone.pk))
    page = client.get("/history").text
    assert "My secret" in page
    assert "No longer in the catalog" in page
    assert client.get("/insights").status_code == 200
    for path in ("/history", f"/item/{mine.pk}", f"/open/{mine.pk}"):
        assert "My secret" not in Client().get(path, follow=True).text
    client.post("/history/clear")
    assert not (Event.objects.exists() or Item.with_private.filter(owner=reader).exists())


def test_history_pages_skip_nothing_while_entries_are_removed(client, reader):
    events = watch(reader, Item.objects.all()[:60], step=timedelta(0))
    page = client.get("/history")
    client.post(f"/history/{entries(page)[-1]}/remove")
    rest = client.get("/history" + next_address(page))
    assert entries(page) + entries(rest) == [event.pk for event in reversed(events)]


def test_removing_an_entry_removes_it_from_the_model(client, reader, admin_user):
    *_, odd = watch(reader, [*Item.objects.filter(category__name="Space")[:5], Item.objects.last()])
    [theirs] = watch(admin_user, [odd.item])
    refits.refit(reader.pk)
    assert odd.item.category.name in client.get("/insights").text
    for event in (odd, theirs):
        client.post(f"/history/{event.pk}/remove")
    assert Profile.objects.get(user=reader).parameters is None
    assert odd.item.category.name not in client.get("/insights").text
    assert Event.objects.filter(pk=theirs.pk).exists()


def test_nothing_is_recorded_while_paused(client, reader):
    first, second, *_ = links(front_page(client))
    client.post("/history/pause", {"paused": "yes"})
    client.get(first)
    assert not Event.objects.exists()
    assert "Recording is paused" in front_page(client).text
    client.post("/history/pause", {"paused": "no"})
    client.get(second)
    assert Event.objects.count() == 1


def test_the_appetite_for_novelty_rises_when_a_reader_starts_to_roam(reader):
    roaming = [Item.objects.filter(category__name=name).last() for name in categories()]
    watch(reader, [*Item.objects.filter(category__name="Space")[:15], *roaming])
    _, preferences = insights.novelty_over_time(
        load_state(reader.pk), insights.visits_of(load_state(reader.pk))
    )
    assert preferences[-1] > 2 * preferences[14]


def test_the_page_shown_is_further_apart_than_its_ranked_order(client, reader):
    watch(reader, Item.objects.all()[:10])
    front_page(client)
    spacing = insights.spacing_of(load_state(reader.pk), served.load_latest(reader.pk))
    assert len(spacing.shown) == len(spacing.ranked) == 11
    assert spacing.shown.sum() > spacing.ranked.sum()
    assert f"Average step {spacing.shown.mean():.2f}" in client.get("/insights").text


def test_a_token_works_until_it_is_revoked(client, reader):
    token = re.search(r"sfp_[\w-]+", client.post("/settings/token").text)[0]
    program = Client(headers={"Authorization": f"Bearer {token}"})
    assert program.get("/api/feed").status_code == 200
    assert token not in client.get("/settings").text
    client.post("/settings/token", {"revoke": ""})
    assert program.get("/api/feed").status_code == 401


def test_export_and_deletion(client, reader):
    watch(reader, Item.objects.all()[:2])
    assert len(client.get("/settings/export").json()["events"]) == 2
    assert "not your password" in client.post("/settings/delete", {"password": "typo"}).text
    assert User.objects.exists()
    assert "is deleted" in client.post("/settings/delete", {"password": PASSWORD}, follow=True).text
    assert not (User.objects.exists() or Event.objects.exists())


def test_a_guest_can_delete_their_data_without_a_password(client):
    client.get(links(front_page(client))[0])
    client.get("/settings/delete")
    assert User.objects.exists()
    client.post("/settings/delete")
    assert not User.objects.exists()


def test_insights_judges_no_topic_by_a_visit_or_two(client, reader):
    items = list(Item.objects.filter(category=Item.objects.earliest("pk").category)[:3])
    watch(reader, items[:2])
    assert "Too soon to tell" in client.get("/insights").text
    watch(reader, items[2:])
    assert "Too soon to tell" not in client.get("/insights").text
