import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.api_users import find_api_user
from catalog.models import Category, Event, Item
from recommender import indexing, refits
from recommender.admin.pages import SinglePageAdmin
from recommender.models import Profile
from tests.web.helpers import categories, ids, keys_in


def item_form(item, **changes):
    fields = {name: getattr(item, name) for name in ("key", "title", "description", "url")}
    return fields | {"category": item.category_id, "tags": "|".join(item.tags)} | changes


def test_every_admin_page_opens(api, admin_client):
    api.send("a", keys_in(categories()[0], 2))
    refits.refit(find_api_user("a"))
    for model, model_admin in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert admin_client.get(reverse(f"{name}_changelist"), {"q": "a"}).status_code == 200
        if isinstance(model_admin, SinglePageAdmin):
            continue
        assert admin_client.get(reverse(f"{name}_add")).status_code in (200, 403)
        for row in model.objects.all()[:2]:
            assert admin_client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200


@pytest.mark.parametrize(("changes", "stale"), [({"hidden": "on"}, False), ({"title": "X"}, True)])
def test_only_an_edit_of_the_text_asks_for_a_new_vector(admin_client, changes, stale):
    item = Item.objects.first()
    response = admin_client.post(
        f"/admin/catalog/item/{item.pk}/change/", item_form(item, **changes)
    )
    assert response.status_code == 302
    edited = Item.objects.get(pk=item.pk)
    assert (edited.needs_embedding, edited.tags) == (stale, item.tags)


def test_an_editor_adds_an_item(api, admin_client):
    form = item_form(Item.objects.first(), key="mine", tags="a, b|c")
    assert admin_client.post("/admin/catalog/item/add/", form | {"url": "javascript:1"}).context[
        "errors"
    ]
    admin_client.post("/admin/catalog/item/add/", form)
    indexing.embed_waiting()
    newest = api.feed("a", strategy="newest")["results"][0]
    assert (newest["id"], newest["tags"]) == ("mine", ["a, b", "c"])


def test_one_action_removes_the_sample_and_keeps_histories(api, admin_client):
    api.send("a", keys_in(categories()[0], 1))
    api.post("/api/items", [{"id": "mine", "title": "Tides", "category": "Oceans"}])
    indexing.embed_waiting()
    assert "Remove the sample catalog" in admin_client.get("/admin/catalog/item/").text
    after = admin_client.post("/admin/catalog/item/remove-sample/", follow=True)
    assert "Remove the sample catalog" not in after.text
    assert ids(api.feed("b")) == ["mine"]
    assert (Event.objects.count(), Category.objects.exclude(name="").count()) == (1, 2)


def test_deleting_an_item_keeps_events_and_deleting_a_user_does_not(api, admin_client):
    api.send("a", keys_in(categories()[0], 1))
    api.feed("a")
    event = Event.objects.get()
    admin_client.post(f"/admin/catalog/item/{event.item_id}/delete/", {"post": "yes"})
    assert not Event.objects.get().item.servable
    admin_client.post(f"/admin/accounts/user/{event.user_id}/delete/", {"post": "yes"})
    assert not Event.objects.exists()
    assert not Profile.objects.exists()
