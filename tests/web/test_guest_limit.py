"""The addresses here only label requests that Django's test client makes in this process."""

import pytest
import redis
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import User
from catalog.models import Event
from recommender import cache
from tests.web.reading import front_page, links, next_address, react, shown

HERE, THERE = "192.88.99.1", "192.88.99.2"  # public, but retired


@pytest.fixture(autouse=True)
def one_an_hour(settings):
    settings.GUESTS_AN_HOUR = 1
    let_the_hour_pass()


def let_the_hour_pass():
    for counter in cache.client().keys("rate:guests:*"):
        assert 0 < cache.client().ttl(counter) <= 3600
        cache.client().delete(counter)


def first_click(address, forwarded_for=""):
    client = Client(REMOTE_ADDR=address, headers={"X-Forwarded-For": forwarded_for})
    return client.get(links(front_page(client))[0]).status_code


def test_an_address_makes_only_so_many_guests_and_nothing_is_lost():
    early, late = Client(REMOTE_ADDR=HERE), Client(REMOTE_ADDR=HERE)
    assert early.get(links(front_page(early))[0]).status_code == 302
    page = front_page(late)
    for refused in (late.get(links(page)[0]), react(late, shown(page)[0], "like")):
        assert refused.status_code == 429
        assert 0 < int(refused["Retry-After"]) <= 3600
        assert "1 an hour" in refused.text
    assert User.objects.count() == Event.objects.count() == Session.objects.count() == 1

    assert react(early, shown(page)[0], "like").status_code == 200  # a guest already
    assert first_click(THERE) == 302
    assert late.get(next_address(page)).status_code == 200
    let_the_hour_pass()
    late.get(links(page)[0])
    assert Event.objects.latest("pk").page == links(page)[0].split("/")[2]


def test_a_double_click_counts_once():
    client = Client(REMOTE_ADDR=HERE)
    link = links(front_page(client))[0]
    client.get(link)
    del client.cookies["sessionid"]
    assert client.get(link).status_code == 302


@pytest.mark.parametrize("proxy", ["127.0.0.1", "172.18.0.1", "::1", "::ffff:10.0.0.1"])
def test_readers_behind_a_plain_http_proxy_share_no_limit(proxy):
    assert [first_click(proxy, HERE), first_click(proxy, THERE)] == [302, 302]


def test_only_the_tls_proxy_is_believed_about_an_address(settings):
    assert [first_click(HERE), first_click(HERE, forwarded_for=THERE)] == [302, 429]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1  # as with an https SEMFEED_URL
    assert first_click("127.0.0.1", f"{THERE}, {HERE}") == 429
    assert first_click("127.0.0.1", THERE) == 302


def test_an_ipv6_subscriber_is_one_address():
    addresses = ["3ffe::1", "3ffe::2", "3ffe:0:0:1::1", HERE, f"::ffff:{HERE}"]
    assert [first_click(address) for address in addresses] == [302, 429, 302, 302, 429]


def test_a_limit_of_zero_is_none(settings):
    settings.GUESTS_AN_HOUR = 0
    assert first_click(HERE) == 302


def test_without_redis_there_is_no_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "client", lambda: redis.Redis.from_url(f"unix://{tmp_path}/none"))
    monkeypatch.setattr(cache, "REST_SECONDS", 0)
    assert [first_click(HERE), first_click(HERE)] == [302, 302]
