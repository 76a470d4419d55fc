"""What a reader can do on the site, done through the API."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import pytest

from accounts.models import User
from catalog.models import Category, Event, Item, Source
from catalog.uploads import jobs, limits
from tests.web.api_callers import Caller
from tests.web.helpers import PASSWORD, categories, ids, keys_in, vectors_of

TAKEOUT = Path(__file__).parents[1] / "formats" / "takeout"
ODD_IDS = ["a/b/", "a,b", "what?#", "100%", "%2F", "..", "similar", "a+b c&d=e", "名前 🙂", "0"]


@pytest.fixture
def call():
    return Caller.with_key()


def found(results, field="id"):
    return [result[field] for result in results]


@pytest.mark.parametrize("odd", ODD_IDS)
def test_any_id_works_in_every_call(call, odd):
    Item.objects.filter(key=keys_in(categories()[0], 1)[0]).update(key=odd)
    assert odd not in ids(
        call("GET /api/feed", user=odd, exclude=odd, category=categories()[0], page_size=100)
    )
    call("POST /api/events", [{"user": odd, "item": odd}])
    call("PUT /api/verdict", user=odd, item=odd, verdict="like")
    call("PUT /api/saved", user=odd, item=odd)
    assert found(call.walk("/api/events", user=odd, page_size=1), "item") == [odd, odd]
    assert ids(call("GET /api/saved", user=odd)) == ids(call("GET /api/items", id=odd)) == [odd]
    assert call(f"GET /api/items/{quote(odd, safe='')}")["id"] == odd
    assert len(ids(call("GET /api/similar", item=odd))) == 10
    assert call("DELETE /api/items", id=[odd, "unknown"]) == {"deleted": 1}
    assert User.objects.get().external_id == odd
    call("DELETE /api/user", user=odd)
    assert not User.objects.exists()


def test_a_number_is_the_same_id_as_its_digits(call):
    key = keys_in(categories()[0], 1)[0]
    call("PUT /api/saved", user=42, item=key)
    assert ids(call("GET /api/saved", user="42")) == [key]


def test_filters_hold_on_every_page(call):
    first, second = categories()[:2]
    Category.objects.filter(name=first).update(name="Salt, pepper")
    wanted = keys_in("Salt, pepper") + keys_in(second)
    served = call.walk("/api/feed", user="a", category=["salt, pepper", second], page_size=7)
    assert sorted(found(served)) == sorted(wanted)


def test_each_filter_selects(call):
    tagged, french, fresh, short = keys_in(categories()[0], 4)
    Item.objects.update(published_at=datetime.now(UTC) - timedelta(days=9), language="en")
    Item.objects.filter(key__in=[tagged, short]).update(tags=["a, b"])
    Item.objects.filter(key=french).update(language="fr")
    Item.objects.filter(key=fresh).update(published_at=datetime.now(UTC))
    Item.objects.filter(key=short).update(is_short=True)
    assert ids(call("GET /api/feed", tag=["a, b", "unused"], hide_shorts="true")) == [tagged]
    assert ids(call("GET /api/feed", language="FR-ca")) == [french]
    assert ids(call("POST /api/feed", max_age=86400)) == [fresh]
    assert call("GET /api/feed", category="No such")["reason"] == "nothing_matches"


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_long_exclude_list_leaves_next_short(call, method):
    keys = list(Item.objects.values_list("key", flat=True))
    exclude = keys[15:] + [f"gone-{number}" for number in range(5000)]
    page = call(f"{method} /api/feed", user="a", exclude=exclude)
    assert len(page["next"]) < 100
    rest = call(f"GET {page['next']}")
    assert sorted(ids(page) + ids(rest)) == sorted(keys[:15])
    again = call("POST /api/feed", user="a", exclude=exclude[::-1], cursor=page["next_cursor"])
    assert again == rest
    assert not Event.objects.exists()


def test_novelty_is_set_by_the_call_or_else_the_dial(call, api):
    def novel(**given):
        return found(call("GET /api/feed", user="a", **given)["results"], "kind").count("novel")

    api.send("a", keys_in(categories()[0], 8))
    call("PATCH /api/preferences", user="a", novelty=0.8)
    assert (novel(), novel(novelty=0)) == (8, 0)
    assert call("GET /api/user", user="a")["lambda"] == pytest.approx(4)
    assert call("PATCH /api/preferences", user="a", novelty=None)["novelty"] is None


def test_an_event_quotes_its_page_and_counts_once(call):
    page = call("GET /api/feed", user="a")
    click = {"item": ids(page)[0], "page": page["cursor"], "id": "click-1"}
    assert [call("POST /api/events", [click], user="a")["added"] for _ in "12"] == [1, 0]
    assert call("GET /api/events", user="a")["results"][0].items() >= click.items()


def test_events_of_one_moment_are_each_listed_once(call):
    keys = keys_in(categories()[0], 7)
    call(
        "POST /api/events", [{"item": k, "timestamp": "2024-05-01T10:00Z"} for k in keys], user="a"
    )
    assert found(call.walk("/api/events", user="a", page_size=2), "item") == keys[::-1]


def test_history_entries_are_removed(call, api):
    keys = keys_in(categories()[0], 4)
    api.send("a", keys)
    latest = call("GET /api/events", user="a")["results"][0]
    assert call("DELETE /api/events", user="a", timestamp=latest["timestamp"]) == {"deleted": 1}
    assert call("DELETE /api/events", user="a", item=keys[0]) == {"deleted": 1}
    for careless in (
        {},
        {"item": ""},
        {"type": "", "all": "true"},
        {"all": "false"},
        {"itme": "x", "all": "true"},
    ):
        assert call.refusal("DELETE /api/events", user="a", **careless)[0] == 400
    assert found(call.walk("/api/events", user="a"), "item") == [keys[2], keys[1]]
    assert call("DELETE /api/events", user="a", all="true") == {"deleted": 2}
    assert call("GET /api/user", user="a")["categories"] == []


def test_a_verdict_replaces_the_last_and_can_be_undone(call):
    target = {"user": "a", "item": keys_in(categories()[0], 1)[0]}
    for verdict in ("like", "dislike"):
        call("PUT /api/verdict", **target, verdict=verdict)
        assert found(call.walk("/api/events", **target), "type") == [verdict]
    call("DELETE /api/verdict", **target)
    assert not Event.objects.exists()


def test_saved_items_are_listed_latest_first(call):
    keys = keys_in(categories()[0], 4)
    for key in keys:
        call("PUT /api/saved", user="a", item=key)
    call("DELETE /api/saved", user="a", item=keys[0])
    assert found(call.walk("/api/saved", user="a", page_size=2)) == keys[:0:-1]


def test_mutes_hold_until_undone(call):
    name = categories()[0]
    source = Source.objects.create(url="https://example.org/feed", title="Example")
    Item.objects.filter(category__name=name).update(source=source)
    assert call("GET /api/sources")["results"] == [{"id": source.pk, "title": "Example"}]
    for mute in ({"category": name.upper()}, {"source": source.pk}):
        call("PUT /api/mutes", user="a", **mute)
        assert ids(call("GET /api/feed", user="a", category=name)) == []
        call("DELETE /api/mutes", user="a", **mute)
        served = call("GET /api/feed", user="a", category=name)["results"]
        assert served[0]["source"]["title"] == "Example"


def test_preferences_change_only_what_is_sent(call):
    picked = categories()[:2]
    before = call("GET /api/preferences", user="a")
    assert not User.objects.exists()
    call("PATCH /api/preferences", user="a", interests=picked)
    assert set(found(call("GET /api/feed", user="a")["results"], "category")) >= set(picked)
    assert call.refusal("PATCH /api/preferences", user="a", novelty=1, interests=["Nope"])[0] == 404
    after = call("PATCH /api/preferences", user="a", recording_paused=True)
    assert after == before | {"interests": picked, "recording_paused": True}
    assert call("POST /api/events", user="a", item=keys_in(picked[0], 1)[0])["added"] == 0


def test_the_catalog_can_be_browsed(call):
    listed = call("GET /api/categories")["results"]
    assert listed == [{"name": name, "items": len(keys_in(name))} for name in categories()]
    assert len(set(found(call.walk("/api/items")))) == Item.objects.count()
    whole = ids(call("GET /api/search", q="water", page_size=100))
    assert len(whole) > 2
    assert found(call.walk("/api/search", q="water", page_size=2)) == whole
    call("POST /api/items", id="new", title="Tides")
    assert call("GET /api/items/new")["status"] == "waiting"
    assert call.attempt("GET /api/similar", item="new").json()["code"] == "not_embedded"


def test_similar_items_leave_out_what_the_user_has_seen(call, api):
    key = keys_in(categories()[0], 1)[0]
    nearest = ids(call("GET /api/similar", item=key, page_size=4))
    api.send("a", nearest[:1])
    assert ids(call("GET /api/similar", item=key, page_size=3, user="a")) == nearest[1:]


def test_a_guest_is_merged_once_and_keeps_their_place(call, api):
    api.send("visitor", keys_in(categories()[0], 5))
    cursor = call("GET /api/feed", user="visitor")["next_cursor"]
    merges = [call("POST /api/user/merge", guest="visitor", user="ada") for _ in "12"]
    assert merges == [{"events": 5}, {"events": 0}]
    assert len(ids(call("GET /api/feed", user="ada", cursor=cursor))) == 10
    state = call("GET /api/user", user="ada")
    assert (state["mode"], found(state["categories"], "category")) == ("focused", categories()[:1])
    assert len(call("GET /api/user/export", user="ada")["events"]) == 5
    assert call.refusal("GET /api/user/export", user="visitor")[0] == 404


def test_insights_chart_the_history_and_the_latest_page(call):
    assert call("GET /api/user/insights", user="a") == {
        "visits": [],
        "novelty": [],
        "distances": None,
    }
    name, days = categories()[0], ["2024-05-01", "2024-05-01", "2024-05-03"]
    rows = [{"item": key, "timestamp": day} for key, day in zip(keys_in(name), days, strict=False)]
    call("POST /api/events", rows, user="a")
    page = ids(call("GET /api/feed", user="a"))
    insights = call("GET /api/user/insights", user="a")
    assert [tuple(row.values()) for row in insights["visits"]] == [
        (days[0], name, 2),
        (days[2], name, 1),
    ]
    assert len(insights["novelty"]) == 3
    vectors = vectors_of(page)
    assert insights["distances"]["shown"] == pytest.approx(
        1 - (vectors[1:] * vectors[:-1]).sum(1), abs=1e-5
    )


def test_closing_an_account_takes_its_password(reader):
    program = Caller(Caller.with_login(reader)("POST /api/user/token")["token"])
    assert program.refusal("POST /api/user/close", password="a guess")[0] == 403
    program("POST /api/user/close", password=PASSWORD)
    assert program.refusal("GET /api/feed")[0] == 401
    assert not User.objects.exists()


def test_guessing_the_password_is_limited(reader):
    program = Caller.with_token(reader)
    answers = [program.refusal("POST /api/user/close", password="a guess")[0] for _ in range(7)]
    assert (answers[0], answers[-1]) == (403, 429)


def test_a_takeout_file_is_imported(call):
    with (TAKEOUT / "en.json").open("rb") as file:
        sent = call.client.post("/api/takeout?user=a", {"file": file})
    assert (sent.status_code, sent.json()["state"]) == (202, "importing")
    jobs.work()
    [report] = call("GET /api/takeout", user="a")["results"]
    watches = list(call.walk("/api/events", user="a"))
    assert (report["state"], report["added"]) == ("done", len(watches))
    assert watches[0]["item"].startswith("youtube:")


def test_a_takeout_file_may_need_its_time_zone(call):
    def states(**given):
        call("POST /api/takeout", (TAKEOUT / "en-IN-IST.html").read_bytes(), user="a", **given)
        jobs.work()
        return found(call.walk("/api/takeout", user="a"), "state")

    assert states() == ["waiting"]
    assert states(timezone="Asia/Kolkata") == ["done"]
    assert "damaged" in call.refusal("POST /api/takeout", b"PK..", user="a")[1]
    assert call.refusal("POST /api/takeout", b"[]", user="a", timezone="../x")[0] == 400


def test_uploads_are_limited_for_each_user(call, monkeypatch):
    monkeypatch.setitem(limits.PER_HOUR, "history", 1)
    answers = [call.attempt("POST /api/takeout", b"[]", user=user) for user in "aba"]
    assert [answer.status_code for answer in answers] == [202, 202, 429]
    assert "Retry-After" in answers[2]
