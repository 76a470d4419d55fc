"""The jobs that workers run."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.api_users import find_api_user
from accounts.models import User
from catalog import embed, ingest
from catalog.models import Event, Item
from recommender import cache, indexing, pruning, refits
from recommender.engine.models import ReaderModel
from recommender.models import Profile, ServedPage
from tests.web.helpers import categories, ids, keys_in


def make_due():
    Profile.objects.update(refit_due_at=timezone.now() - timedelta(minutes=1))


def test_a_burst_of_events_waits_for_one_refit(api):
    for key in keys_in(categories()[0], 3):
        api.send("a", [key])
    refits.refit_due(5)
    assert Profile.objects.get().parameters is None
    make_due()
    refits.refit_due(5)
    profile = Profile.objects.get()
    assert (profile.fitted_version, profile.history_version, profile.refit_due_at) == (3, 3, None)
    assert ReaderModel.from_numbers(profile.parameters).to_numbers() == profile.parameters


def test_a_backlog_is_fitted_without_caching(api):
    for user in "ab":
        api.send(user, keys_in("Art", 2))
    make_due()
    refits.refit_due(5)
    cached = [bool(cache.client().keys(f"pages:{find_api_user(user)}:*")) for user in "ab"]
    assert cached == [True, False]  # the latest to act was fitted first, while the other waited


def test_a_stale_refit_does_not_overwrite_a_newer_one(api):
    for key in keys_in(categories()[0], 2):
        api.send("a", [key])
    refits.refit(find_api_user("a"))
    newer = Profile.objects.get().parameters
    assert not refits.save_fit(find_api_user("a"), 1, None)
    assert Profile.objects.get().parameters == newer


def test_an_event_during_a_refit_asks_for_another(api):
    for key in keys_in(categories()[0], 2):
        api.send("a", [key])
    assert refits.save_fit(find_api_user("a"), 1, None)
    assert Profile.objects.get().refit_due_at is not None


def test_deleting_a_history_empties_its_model(api):
    api.send("a", keys_in(categories()[0], 3))
    refits.refit(find_api_user("a"))
    Event.objects.all().delete()
    refits.refit_due(5)
    assert Profile.objects.get().parameters is None


def test_a_model_of_an_unknown_version_is_passed_over(api):
    api.send("a", keys_in(categories()[0], 3))
    Profile.objects.update(parameters={"version": 999})
    assert len(ids(api.feed("a"))) == 10


def test_one_failing_user_blocks_no_other(api, monkeypatch):
    api.send("good", keys_in(categories()[0], 2))
    api.send("bad", keys_in(categories()[0], 1))
    fit = refits.fit_reader
    monkeypatch.setattr(refits, "fit_reader", lambda h, *rest: h.times[1] and fit(h, *rest))
    make_due()
    refits.refit_due(5)
    assert "IndexError" in Profile.objects.get(user__external_id="bad").error
    assert Profile.objects.get(user__external_id="good").parameters


def test_one_failing_item_blocks_no_other(api, monkeypatch):
    def fussy(texts, encode=embed.encode):
        if "Poison" in texts:
            raise ValueError("no")
        return encode(texts)

    monkeypatch.setattr(embed, "encode", fussy)
    api.post("/api/items", [{"id": title, "title": title} for title in ("Tea", "Poison", "Jam")])
    indexing.embed_waiting()
    assert [item.key for item in Item.objects.filter(servable=False)] == ["Poison"]


def test_an_edit_while_the_encoder_runs_is_not_lost(api, monkeypatch):
    encoded = []

    def interrupted(texts, encode=embed.encode):
        if texts == ["Tea"]:
            item = Item.objects.get(key="x")
            item.title = "Coffee"
            ingest.save_item(item, ["title"])
        encoded.extend(texts)
        return encode(texts)

    monkeypatch.setattr(embed, "encode", interrupted)
    api.post("/api/items", [{"id": "x", "title": "Tea"}])
    indexing.embed_waiting()
    assert encoded == ["Tea", "Coffee"]


@pytest.mark.parametrize(("days", "left"), [(0, 2), (2, 1), (8, 0)])
def test_old_pages_are_pruned(api, days, left):
    api.feed("a")
    api.get("/api/feed")
    ServedPage.objects.update(served_at=timezone.now() - timedelta(days=days))
    pruning.prune()
    assert ServedPage.objects.count() == left


def test_only_idle_guests_are_pruned(api):
    api.send("caller's", keys_in("Art", 1))
    idle, active = User.objects.create(), User.objects.create()
    long_ago = timezone.now() - timedelta(days=200)
    User.objects.update(date_joined=long_ago)
    Event.objects.update(timestamp=long_ago)
    for guest, moment in ((idle, long_ago), (active, timezone.now())):
        Event.objects.create(user=guest, item=Item.objects.first(), timestamp=moment)
    pruning.prune()
    assert {str(user) for user in User.objects.all()} == {"caller's", str(active)}
