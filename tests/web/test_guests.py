from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import User
from catalog.models import Event, Item
from recommender.models import SavedItem
from recommender.personal_data import erase_user
from tests.web.helpers import PASSWORD
from tests.web.reading import front_page, links, next_address, react, shown


def test_looking_around_stores_no_user(client):
    link = links(front_page(client))[0]
    item = Item.objects.first()
    for path in ("/search?q=sea", f"/item/{item.pk}", "/history", "/insights", "/settings"):
        assert client.get(path).status_code == 200
    client.head(link)
    client.get(link, headers={"Sec-Purpose": "prefetch;prerender"})
    client.get(link, headers={"User-Agent": "Mozilla/5.0 (compatible; Googlebot/2.1)"})
    Client().get(link, headers={"Referer": "http://testserver/"})  # keeps no cookies
    assert Client(enforce_csrf_checks=True).post("/dial", {"novelty": "1.0"}).status_code == 403
    assert not (User.objects.exists() or Session.objects.exists())


def test_the_first_click_makes_a_guest_and_the_scroll_goes_on(client):
    page = front_page(client)
    client.get(links(page)[0])
    assert Event.objects.get().user == User.objects.get(email=None, external_id=None)
    assert shown(client.get(page.redirect_chain[0][0])) == shown(page)
    following = client.get(next_address(page))
    assert following.status_code == 200
    assert not set(shown(following)) & set(shown(page))


def test_a_double_click_makes_one_guest_and_one_watch(client):
    link = links(front_page(client))[0]
    client.get(link)
    del client.cookies["sessionid"]  # the browser dropped the first answer
    client.get(link)
    assert User.objects.count() == Event.objects.count() == 1
    assert shown(client.get(f"/?cursor={link.split('/')[2]}"))


def test_a_click_in_search_counts_but_a_link_from_another_site_does_not(client):
    link = links(client.get("/search?q=ocean"))[0]
    client.get(link, headers={"Referer": "http://example.org/testserver/"})
    assert not User.objects.exists()
    client.get(link, headers={"Referer": "http://testserver/search?q=ocean"})
    assert Event.objects.count() == 1


def test_a_guest_is_merged_once_at_sign_in(client):
    user = User.objects.create_user("back@example.org", PASSWORD)
    page = front_page(client)
    client.get(links(page)[0])
    react(client, shown(page)[1], "save")
    for _ in range(2):
        client.post("/accounts/login/", {"login": user.email, "password": PASSWORD})
        assert (
            User.objects.get() == Event.objects.get().user == SavedItem.objects.get().user == user
        )
        assert client.get(next_address(page)).status_code == 200
        client.post("/accounts/logout/")
    assert "Nothing here yet" in client.get("/history").text


def test_a_pruned_guest_starts_afresh(client):
    client.get(links(front_page(client))[0])
    erase_user(User.objects.get().pk)
    client.get(links(front_page(client))[0])
    assert Event.objects.count() == 1
