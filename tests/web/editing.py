from django.contrib.auth.models import Permission
from django.test import Client

from accounts.models import User
from catalog.models import Item

ITEMS = "/admin/catalog/item/"


def staff_with(*codenames):
    user = User.objects.create(email=f"staff{User.objects.count()}@example.org", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    client = Client()
    client.force_login(user)
    client.user = user
    return client


def act(client, address, action, rows, **answers):
    """Run a bulk action as a browser would, through its form if there are answers."""
    chosen = {"action": action, "_selected_action": [row.pk for row in rows], "index": 0}
    response = client.post(address, chosen | {"select_across": answers.pop("across", 0)})
    if not answers:
        return response
    carried = {}
    for name, value in response.context["selection"]:
        carried.setdefault(name, []).append(value)
    return client.post(address, carried | answers | {"apply": "yes"})


def act_on_items(client, action, keys, **answers):
    return act(client, ITEMS, action, Item.objects.filter(key__in=keys), **answers)


def listed(client, address, **query):
    response = client.get(address, query)
    assert response.status_code == 200
    return list(response.context["cl"].result_list)
