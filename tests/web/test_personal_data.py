import json

from django.contrib.sessions.models import Session

from accounts.keys import create_personal_token, digest
from accounts.models import User
from catalog.models import Category, Event, Item
from recommender import cache, feedback, feeds, tallies, tasks
from recommender.models import ServedPage, SiteState
from recommender.personal_data import erase_user, export_user
from recommender.requests import Options


def live_a_little(user):
    public, category = Item.objects.first(), Category.objects.first()
    private = Item.objects.create(key="mine", title="My own", owner=user, category=category)
    feedback.record_opening(user.pk, public)
    feedback.record_opening(user.pk, private)
    feedback.set_saved(user.pk, public, True)
    feedback.set_muted(user.pk, "categories", category.pk, True)
    feeds.start_visit(user.pk, Options(size=3))
    return public


def test_the_export_holds_everything_but_secrets(reader):
    public, token = live_a_little(reader), create_personal_token(reader)
    data = export_user(reader.pk)
    assert [(e["item"], e["type"]) for e in data["events"]] == [
        (public.key, "watch"),
        ("mine", "watch"),
    ]
    assert data["saved"][0]["item"] == public.key
    assert data["private_items"][0]["title"] == "My own"
    assert data["preferences"]["muted_categories"] == [Category.objects.first().name]
    assert len(data["pages_shown"][0]["items"]) == 3
    assert len(data["fitted_models"]) == len(data["personal_tokens"]) == 1
    assert digest(token) not in json.dumps(data)
    assert reader.password not in json.dumps(data)


def test_erasure_leaves_nothing_and_spares_others(reader, admin_user):
    public = live_a_little(reader)
    feedback.record_opening(admin_user.pk, public)
    tallies.update_tallies()
    assert cache.client().keys(f"pages:{reader.pk}:*")
    erase_user(reader.pk)
    assert not cache.client().keys(f"pages:{reader.pk}:*")
    assert list(User.objects.all()) == [admin_user]
    assert Event.objects.count() == 1
    assert not (Session.objects.exists() or ServedPage.objects.exists())
    assert not Item.with_private.filter(key="mine").exists()


def test_a_deleted_reader_leaves_the_tallies_too(reader):
    public = live_a_little(reader)
    tallies.update_tallies()
    assert Item.objects.get(pk=public.pk).popularity == 1
    SiteState.objects.update(next_tally_at=None)
    assert not tallies.is_due()
    reader.delete()
    tasks.tally_events()
    assert Item.objects.get(pk=public.pk).popularity == 0
