import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.urls import reverse

from accounts.api_users import find_api_user
from catalog.models import Category, Embedding, Event, Item
from recommender import cache
from recommender.models import Experiment, ServedPage
from recommender.models.editorial import Replay
from tests.web.editing import ITEMS, act, act_on_items, staff_with
from tests.web.helpers import categories, ids, keys_in

PREVIEW = "/admin/recommender/preview/"
GUARDED = {
    "view_event": "/admin/catalog/event/",
    "view_profile": "/admin/recommender/profile/",
    "view_preview": PREVIEW,
    "view_dashboard": "/admin/recommender/dashboard/",
    "view_experiment": "/admin/recommender/experiment/",
    "view_comparison": "/admin/recommender/comparison/",
}


def test_editors_have_the_catalog_and_nothing_else():
    editor = staff_with()
    editor.user.groups.add(Group.objects.get(name="Editors"))
    assert editor.get("/admin/").status_code == 200  # loading the URLs settles the registry
    allowed = {
        model._meta.model_name
        for model in admin.site._registry
        if editor.get(
            reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        ).status_code
        == 200
    }
    assert allowed == {"item", "category", "source", "upload"}
    act_on_items(editor, "hide", keys_in(categories()[0], 1))
    assert Item.objects.filter(hidden=True).count() == 1


@pytest.mark.parametrize("permission", GUARDED)
def test_each_permission_opens_its_own_page_alone(permission):
    staff = staff_with(permission)
    opened = [name for name, address in GUARDED.items() if staff.get(address).status_code == 200]
    assert opened == [permission]
    index = staff.get("/admin/").text
    assert [name for name, address in GUARDED.items() if address in index] == [permission]


def test_those_who_only_view_change_nothing():
    staff = staff_with("view_item", "view_category", *GUARDED)
    experiment = Experiment.objects.create(name="x", strategy_a="adaptive", strategy_b="newest")
    for address in (
        reverse("admin:remove_sample"),
        reverse("admin:request_replay"),
        reverse("admin:switch_experiment", args=[experiment.pk]),
    ):
        assert staff.post(address, {"start": 1}).status_code == 403
    act_on_items(staff, "hide", keys_in(categories()[0]))
    assert not Item.objects.filter(hidden=True).exists()
    report = Replay.objects.create(pending=False, report="<p>")
    assert staff_with().get(reverse("admin:replay_report", args=[report.pk])).status_code == 403


def test_a_private_item_is_never_named(api, admin_client):
    twin = Item.objects.first()
    api.feed("a")
    user = find_api_user("a")
    private = Item.objects.create(
        key="secret-id", title="Secret title", owner_id=user, category=twin.category, embedded=True
    )
    Embedding.objects.create(item=private, vector=twin.embedding.vector, private=True)
    event = Event.objects.create(user_id=user, item=private, timestamp=twin.added_at)
    preview = admin_client.get(PREVIEW, {"user": "a", "strategy": "adaptive"})
    assert "“(private)”" in preview.text
    for response in (
        preview,
        admin_client.get(ITEMS, {"status": "waiting"}),
        admin_client.get(f"{ITEMS}{private.pk}/change/", follow=True),
        admin_client.get("/admin/catalog/event/"),
        admin_client.get(f"/admin/catalog/event/{event.pk}/change/"),
        admin_client.get(f"/admin/catalog/category/{twin.category_id}/delete/"),
        act(admin_client, "/admin/catalog/category/", "delete_selected", Category.objects.all()),
        admin_client.get(f"/admin/accounts/user/{user}/delete/"),
    ):
        assert response.status_code == 200
        assert "secret" not in response.text.lower()
    for address in (ITEMS, "/admin/catalog/event/"):
        assert admin_client.get(address, {"q": "secret-id"}).context["cl"].result_count == 0


@pytest.mark.parametrize("strategy", ["adaptive", "paper", "newest", "popular"])
def test_a_preview_has_scores_and_reasons_and_leaves_no_trace(api, admin_client, strategy):
    seen = keys_in(categories()[0], 4)
    api.send("a", seen)
    pinned = keys_in(categories()[1], 1)
    act_on_items(admin_client, "pin", pinned, pinned_slot=2)
    cached = set(cache.client().keys())
    response = admin_client.get(PREVIEW, {"user": "a", "strategy": strategy})
    rows = response.context["previewed"].rows
    assert [score is None for _, score in rows] == [False, True] + [False] * 8
    assert all(card.reason and card.id not in seen for card, _ in rows)
    assert not ServedPage.objects.exists()
    assert set(cache.client().keys()) <= cached
    if strategy == "newest":
        assert [card.id for card, _ in rows] == ids(api.feed("a", strategy=strategy))


def test_a_preview_needs_to_know_who_is_meant(api, admin_client, admin_user):
    def ask(name):
        return admin_client.get(PREVIEW, {"user": name, "strategy": "adaptive"})

    assert "No user has" in ask("nobody").text
    assert find_api_user("nobody") is None
    assert len(ask("").context["previewed"].rows) == 10
    api.feed(admin_user.email)
    assert "names both" in ask(admin_user.email).text
    for prefix, meant in (("account", admin_user.pk), ("api", find_api_user(admin_user.email))):
        assert ask(f"{prefix}:{admin_user.email}").context["form"].cleaned_data["user"].pk == meant
