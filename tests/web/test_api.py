import numpy as np
import pytest

from accounts.keys import create_server_key
from accounts.models import ServerKey, User
from catalog.models import Event, Item
from recommender import indexing, tallies
from recommender.api import wire
from tests.web.helpers import Api, categories, ids, keys_in, vectors_of


def test_keys_are_stored_hashed_and_can_be_revoked():
    key = create_server_key("shop")
    assert key[3:] not in str(list(ServerKey.objects.values()))
    Api(key).feed("a")
    ServerKey.objects.all().delete()
    assert Api(key).client.get("/api/feed").status_code == 401


def test_a_login_and_an_api_user_of_the_same_name_are_apart(api, client, reader):
    first, second = keys_in(categories()[0], 2)
    api.send(reader.email, [first])
    rows = [{"item": second}, {"user": "other", "item": second}]
    posted = client.post("/api/events", rows, content_type="application/json").json()
    assert (posted["added"], [error["row"] for error in posted["errors"]]) == (1, [1])
    assert [event["item"] for event in client.get("/api/events").json()["results"]] == [second]
    assert [e["item"] for e in api.get("/api/events", user=reader.email)["results"]] == [first]
    for path in ("/api/feed", "/api/events"):
        assert client.get(path, {"user": "other"}).status_code == 403


@pytest.mark.parametrize(
    "query",
    [
        {"page_size": "0"},
        {"page_size": "101"},
        {"page_size": "ten"},
        {"strategy": "best"},
        {"cursor": "nonsense"},
        {"cursor": "0" * 24 + ".1"},
        {"category": "a\0"},
        {"user": ""},
        {"user": "x" * 256},
    ],
)
def test_a_bad_parameter_is_named(api, query):
    response = api.client.get("/api/feed", {"user": "a"} | query)
    assert response.status_code == 400
    assert response.json()["detail"].startswith(f"{next(iter(query))}: ")


def test_a_cursor_keeps_to_its_user_and_filters(api):
    page = api.feed("a", category=categories()[0], page_size=3)
    cursor = page["next"].rpartition("=")[2]
    for query in ({"user": "b"}, {}, {"user": "a", "strategy": "newest"}):
        assert api.client.get("/api/feed", query | {"cursor": cursor}).status_code == 400
    results = api.feed("a", cursor=cursor)["results"]
    assert [result["category"] for result in results] == categories()[:1] * 3


def test_any_id_survives_the_round_trip(api):
    user, key = "Zoë & co/?#%", "talks/2024 “intro”?"
    api.post("/api/items", [{"id": key, "title": "{title} <b>"}])
    indexing.embed_waiting()
    api.send(user, [key])
    assert len(ids(api.get(api.feed(user)["next"]))) == 10
    assert api.get("/api/events", user=user)["results"][0]["item"] == key
    assert User.objects.get().external_id == user


def test_a_feed_without_a_user_is_a_varied_guest_feed(api):
    pages = [api.get("/api/feed") for _ in range(2)]
    assert ids(pages[0]) != ids(pages[1])
    assert len({result["category"] for result in pages[0]["results"]}) >= 6
    assert not User.objects.exists()


def test_events_report_bad_rows_and_count_once(api):
    key = keys_in(categories()[0], 1)[0]
    good = {"user": "a", "item": key, "timestamp": "2024-05-01T10:00:00Z"}
    rows = [good, {"user": "b", "item": "missing"}, good | {"type": "eat"}, 7, good]
    answer = api.post("/api/events", rows).json()
    assert (answer["added"], answer["unchanged"]) == (2, 1)
    assert [error["row"] for error in answer["errors"]] == [2, 3]
    assert api.get("/api/events", user="a")["results"] == [
        good | {"type": "watch", "title": Item.objects.get(key=key).title, "id": None, "page": None}
    ]
    assert api.post("/api/events", rows[2:4]).status_code == 400
    assert [warning["row"] for warning in answer["warnings"]] == [1]


def test_events_are_listed_newest_first_in_pages(api):
    keys = keys_in(categories()[0], 7)
    api.post("/api/events", [{"user": "a", "item": key} for key in keys])
    page, listed = {"next": "/api/events?user=a&page_size=3"}, []
    while page["next"]:
        page = api.get(page["next"])
        listed += [event["item"] for event in page["results"]]
    assert listed == keys[::-1]
    assert api.get("/api/events", user="nobody") == {"results": [], "next": None}


@pytest.mark.parametrize("body", ["", "{", "3", "[" * 5000, b"\xff"])
@pytest.mark.parametrize("path", ["/api/events", "/api/items", "/api/order"])
def test_a_bad_body_is_refused(api, path, body):
    assert api.post(path, body).status_code == 400


def test_too_many_rows_are_refused(api):
    assert api.post("/api/items", [{}] * (wire.MAX_ROWS + 1)).status_code == 413


def test_an_upsert_changes_only_what_it_names(api):
    row = {"id": "x", "title": "Tides", "description": "Why seas rise", "category": "Oceans"}
    assert api.post("/api/items", [row, {"id": "y"}]).json()["errors"][0]["row"] == 1
    indexing.embed_waiting()
    assert api.post("/api/items", [row]).json()["unchanged"] == 1
    moved = {"id": "x", "title": "Tides", "category": "OCEANS", "url": "https://example.org/"}
    assert api.post("/api/items", [moved]).json()["updated"] == 1
    item = Item.objects.get(key="x")
    assert (item.description, item.category.name) == ("Why seas rise", "Oceans")
    assert (item.servable, item.needs_embedding) == (True, False)


def test_an_edited_item_is_embedded_again(api):
    key = keys_in(categories()[0], 1)[0]
    before = vectors_of([key])[0]
    api.post("/api/items", [{"id": key, "title": "Tax forms", "description": "", "tags": []}])
    indexing.embed_waiting()
    assert before @ vectors_of([key])[0] < 0.5


def test_a_deleted_item_stays_in_histories(api):
    api.post("/api/items", [{"id": "a/b", "title": "Tides"}])
    indexing.embed_waiting()
    api.send("a", ["a/b"])
    assert api.client.delete("/api/items/a/b").status_code == 204
    assert "a/b" not in ids(api.feed("b", strategy="newest"))
    assert Event.objects.count() == 1
    assert api.client.delete("/api/items/other").status_code == 404


def test_popular_counts_readers(api):
    loved, liked = keys_in(categories()[0], 2)
    for user in "abc":
        api.send(user, [loved] if user != "a" else [loved, liked])
    tallies.update_tallies()
    assert ids(api.feed("d", strategy="popular"))[:2] == [loved, liked]
    Event.objects.filter(item__key=loved).delete()
    assert tallies.Profile.objects.filter(tallied=False).count() == 3
    tallies.update_tallies()
    assert ids(api.feed("e", strategy="popular"))[0] == liked


def test_ids_are_ordered(api):
    keys = [key for category in categories()[:2] for key in keys_in(category, 3)]
    answer = api.post("/api/order", {"ids": keys}).json()
    vectors = vectors_of(keys)[answer["order"]]
    assert sorted(answer["order"]) == list(range(6))
    total = np.sum(1 - np.sum(vectors[1:] * vectors[:-1], axis=1))
    assert answer["total_distance"] == pytest.approx(total, abs=0.01)
    assert api.post("/api/order", {"ids": []}).json() == {"order": [], "total_distance": 0}
    assert "'nope'" in api.post("/api/order", {"ids": ["nope"]}).json()["detail"]


def test_an_absent_item_is_warned_of_once(api):
    rows = [{"user": user, "item": item} for item in ("soon", "later") for user in "abc"]
    assert [note["row"] for note in api.post("/api/events", rows).json()["warnings"]] == [0, 3]
