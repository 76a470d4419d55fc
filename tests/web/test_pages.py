"""The site's HTML, accounts included."""

import re

from django.test import Client

from accounts.keys import create_setup_token
from accounts.models import User
from catalog.models import Event, Item
from tests.web.helpers import PASSWORD

NEW_ACCOUNT = {"email": "New@Example.org", "password1": PASSWORD, "password2": PASSWORD}


def links(response):
    return re.findall(r'href="(/open/[^"]+)"', response.text)


def test_opening_an_item_records_one_watch(client, reader):
    link = links(client.get("/", follow=True))[0]
    client.get(link, headers={"Sec-Purpose": "prefetch"})
    client.head(link)
    assert not Event.objects.exists()
    client.get(link)
    response = client.get(link)
    event = Event.objects.get()
    assert (event.user, response["Location"]) == (reader, event.item.url)


def test_a_link_from_someone_elses_page_records_nothing(client, reader):
    assert client.get(links(Client().get("/", follow=True))[0]).status_code == 302
    assert not Event.objects.exists()


def test_someone_elses_page_is_not_shown(client, reader):
    address = client.get("/")["Location"]
    assert Client().get(address)["Location"] == "/"


def test_an_items_text_stays_text(client):
    Item.objects.update(title="<script>x</script>", description="<i>y", url="")
    page = client.get("/", follow=True)
    for response in (page, client.get(links(page)[0])):
        assert "&lt;script&gt;x" in response.text
        assert "<i>y" not in response.text


def test_the_sample_is_marked(client):
    assert client.get("/", follow=True).text.count("Model-written sample") == 10


def test_an_empty_catalog_says_so(client):
    Item.objects.update(hidden=True)
    assert "no items to serve yet" in client.get("/", follow=True).text


def test_sign_up_reset_and_sign_in(client, mailoutbox):
    client.post("/accounts/signup/", NEW_ACCOUNT)
    assert not User.objects.get(email="new@example.org").is_staff
    client.post("/accounts/logout/")
    client.post("/accounts/password/reset/", {"email": "new@example.org"})
    form = client.get(re.search(r"http://\S+/key/\S+", mailoutbox[0].body)[0])["Location"]
    client.post(form, {"password1": "another phrase", "password2": "another phrase"})
    for password, status in ((PASSWORD, 200), ("another phrase", 302)):
        login = {"login": "NEW@example.org", "password": password}
        assert client.post("/accounts/login/", login).status_code == status


def test_guessing_passwords_is_cut_short(client, admin_user):
    assert client.get("/admin/login/")["Location"].startswith("/accounts/login/")
    for password in [*"abcdef", PASSWORD]:
        response = client.post(
            "/accounts/login/", {"login": admin_user.email, "password": password}
        )
    assert "Too many failed login attempts" in response.text


def test_the_setup_link_works_once(client):
    link = f"/setup/{create_setup_token()}"
    assert client.post("/setup/guess", NEW_ACCOUNT).status_code == 404
    assert client.post(link, NEW_ACCOUNT | {"password2": "typo"}).status_code == 200
    assert client.post(link, NEW_ACCOUNT, follow=True).request["PATH_INFO"] == "/admin/"
    assert User.objects.get(email="new@example.org").is_superuser
    assert create_setup_token() is None
    User.objects.all().delete()
    assert Client().get(link).status_code == 404
