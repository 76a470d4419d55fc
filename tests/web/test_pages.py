"""The site's HTML, accounts included."""

import gzip
import re

import pytest
from django.template.loader import render_to_string
from django.test import Client

from accounts.keys import create_setup_token
from accounts.models import User
from catalog.models import Event, Item
from tests.web.helpers import PASSWORD
from tests.web.reading import links

NEW_ACCOUNT = {"email": "New@Example.org", "password1": PASSWORD, "password2": PASSWORD}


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
    for response in (page, client.get(links(page)[0], follow=True)):
        assert "&lt;script&gt;x" in response.text
        assert "<i>y" not in response.text


def test_the_sample_is_marked(client):
    assert client.get("/", follow=True).text.count("Model-written sample") == 12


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


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/accounts/signup/", {"email": "no"}),
        ("/accounts/password/reset/", {"email": "nobody@example.org"}),
    ],
)
def test_sign_ups_and_resets_are_rate_limited(client, path, form):
    responses = [client.post(path, form) for _ in range(21)]
    assert responses[0].status_code != 429
    assert responses[-1].status_code == 429
    assert "Too many tries" in responses[-1].text


def test_sign_up_can_be_closed(client, settings):
    assert "/accounts/signup/" in client.get("/settings").text
    settings.SIGNUP_OPEN = False
    assert "Sign-up is closed" in client.post("/accounts/signup/", NEW_ACCOUNT).text
    assert not User.objects.exists()
    for path in ("/settings", "/accounts/login/"):
        assert "/accounts/signup/" not in client.get(path).text


def test_no_email_is_promised_without_a_mail_server(client, settings):
    assert "will email you" in client.get("/accounts/password/reset/").text
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    assert "sends no email" in client.get("/accounts/password/reset/").text
    assert "operator" in client.get("/accounts/password/reset/done/").text


@pytest.mark.parametrize(
    "target", ["https://example.org/", "//example.org", "/\\example.org", "javascript:x", "/\t/x"]
)
def test_no_form_leads_off_the_site(client, reader, target):
    item = Item.objects.first()
    for path in (f"/item/{item.pk}/react", "/filters", "/settings/unmute", "/history/1/remove"):
        location = client.post(path, {"do": "save", "next": target})["Location"]
        assert re.fullmatch(r"/(settings|history)?(#[\w-]+)?", location)


def test_only_web_links_are_followed_or_loaded(client, reader):
    bad = "javascript:alert(1)"
    Item.objects.update(url=bad, thumbnail=bad, media_url=bad)
    page = client.get("/", follow=True)
    item = client.get(links(page)[0], follow=True)
    assert item.request["PATH_INFO"].startswith("/item/")
    for response in (page, item, client.get("/history")):
        assert "javascript:" not in response.text


def test_styles_and_script_are_small_compressed_and_cacheable(client):
    addresses = set(re.findall(r'"(/assets/[^"#]+)', client.get("/", follow=True).text))
    assert len(addresses) == 4
    responses = [client.get(path, headers={"Accept-Encoding": "gzip"}) for path in addresses]
    assert sum(len(response.content) for response in responses) < 100_000
    for path, response in zip(addresses, responses, strict=True):
        assert gzip.decompress(response.content) == client.get(path).content
        assert "immutable" in response["Cache-Control"]
    assert client.get("/assets/older/site.css")["Cache-Control"] == "no-store"


def test_odd_addresses_are_no_error(client, reader):
    for path in (
        "/?cursor=%00&above=x",
        "/?category=%00nothing",
        "/search?q=%00%22&page=99999999999999999",
        "/saved?before=-1",
        "/history?before=0001-01-01T00:00:00%2B23:00_x&kind=%C2%B2&title=%00",
    ):
        assert client.get(path, follow=True).status_code == 200, path
    assert client.get(f"/item/{10**30}").status_code == 404
    assert client.post(f"/history/{10**30}/remove").status_code == 302
    assert client.post("/dial", {"novelty": "nan"}).status_code == 400


def test_the_error_page_needs_no_request():
    assert "Something went wrong" in render_to_string("500.html")


def test_a_browser_that_runs_script_is_spared_the_redirect(client):
    client.cookies["script"] = "1"
    page = client.get("/")
    address = re.search(r'data-address="([^"]+)"', page.text)[1]
    assert links(client.get(address)) == links(page) != []
