"""Keys, limits, errors and CORS."""

import io
import re
import runpy
import socket

import pytest
import redis
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client

import semfeed.settings
from accounts.models import ServerKey
from recommender import cache, feeds
from recommender.api import limits, wire
from tests.web.api_callers import Caller


@pytest.fixture
def call():
    return Caller.with_key()


def test_the_admin_shows_a_key_once_and_revokes_it(admin_client):
    keys = "/admin/accounts/serverkey/"
    made = admin_client.post(f"{keys}add/", {"name": "shop", "read_only": "on"})
    [secret] = re.findall(r"sf_[\w-]{43}", made.text)
    assert "no-store" in made["Cache-Control"]
    pk = ServerKey.objects.get().pk
    assert all(secret not in admin_client.get(p).text for p in (keys, f"{keys}{pk}/change/"))
    assert Caller(secret).refusal("POST /api/items", title="x") == (403, "This key is read-only.")
    admin_client.post(f"{keys}{pk}/change/", {"name": "shop"})
    assert Caller(secret)("POST /api/items", title="x")["added"] == 1
    admin_client.post(keys, {"action": "revoke", "_selected_action": pk})
    assert Caller(secret).refusal("GET /api/feed")[0] == 401


def test_the_admin_revokes_a_personal_token(admin_client, reader):
    program = Caller.with_token(reader)
    revoking = {"action": "revoke", "_selected_action": reader.pk}
    assert admin_client.post("/admin/accounts/personaltoken/", revoking, follow=True).text
    assert program.refusal("GET /api/feed")[0] == 401


def test_the_command_makes_a_read_only_key():
    call_command("api_key", "shop", "--read-only", stdout=(printed := io.StringIO()))
    assert Caller(printed.getvalue().strip()).refusal("DELETE /api/user", user="a")[0] == 403


def test_each_caller_has_its_own_rate_limit(call, reader, settings):
    settings.API_RATE_KEY = settings.API_RATE_READER = 2
    token, login = Caller.with_token(reader), Caller.with_login(reader)
    callers = [call, call, call, Caller.with_key(), token, login, token]
    answers = [caller.attempt("GET /api/sources") for caller in callers]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 200, 200, 429]
    assert answers[2].json()["code"] == "throttled"
    assert 50 < int(answers[2]["Retry-After"]) <= 60
    for counter in cache.client().scan_iter("rate:*"):
        cache.client().pexpire(counter, 0)  # the minute is up
    call("GET /api/sources")


def test_a_busy_key_is_counted_in_batches_and_still_stopped(call, settings, monkeypatch):
    settings.API_RATE_KEY = 12
    monkeypatch.setattr(limits, "GATHERED_SHARE", 0.25)
    counters = set(cache.client().keys("rate:*"))
    call("GET /api/sources")
    assert set(cache.client().keys("rate:*")) <= counters
    statuses = [call.attempt("GET /api/sources").status_code for _ in range(17)]
    assert statuses == [200] * 13 + [429] * 4  # over by less than one batch


def test_a_heavy_call_counts_for_many(reader, settings):
    settings.API_RATE_READER = 150
    token = Caller.with_token(reader)
    paths = ["user/export", "user/export", "sources"]
    assert [token.attempt(f"GET /api/{path}").status_code for path in paths] == [200, 429, 200]


def test_a_silent_redis_is_waited_for_once(call, settings, monkeypatch, caplog):
    settings.API_RATE_KEY = 1
    monkeypatch.setattr(cache, "_resting_until", 0)
    monkeypatch.setattr(cache, "REST_SECONDS", 600)  # however slow this machine is
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = redis.Redis.from_url(
            f"redis://127.0.0.1:{silent.getsockname()[1]}", socket_timeout=0.05
        )
        monkeypatch.setattr(cache, "client", lambda: client)
        assert [call.attempt("GET /api/feed").status_code for _ in "123"] == [200] * 3
    assert caplog.text.count("Going on without") == 1


@pytest.mark.parametrize("kind", ["key", "token"])
def test_a_cached_page_needs_no_orm_query(kind, call, reader, django_assert_num_queries):
    caller, given = (call, {"user": "a"}) if kind == "key" else (Caller.with_token(reader), {})
    following = caller("GET /api/feed", **given)["next"]
    with django_assert_num_queries(0):
        assert len(caller(f"GET {following}")["results"]) == 10


@pytest.mark.parametrize(
    ("request_line", "body", "status", "cause"),
    [
        ("GET /api", None, 404, "/api/docs"),
        ("GET /api/feed/", None, 404, "trailing slash"),
        ("POST /api/nothing", {}, 404, "No call"),
        ("PUT /api/feed", {}, 405, "PUT"),
        ("POST /api/schema", {}, 405, "GET"),
        ("GET /api/items/%00", None, 404, "No item"),
        ("GET /api/feed?user=%ff", None, 400, "UTF-8"),
        ("GET /api/feed?user=a&user=b", None, 400, "user: Give it only once"),
        ("GET /api/feed?user=a%00b", None, 400, "user: "),
        ("GET /api/feed?novelty=nan", None, 400, "novelty: "),
        ("GET /api/feed?exclude=a&exclude=", None, 400, "exclude: value 1"),
        ("GET /api/events", None, 400, "user: "),
        ("GET /api/events?user=a&cursor=1", None, 400, "cursor: "),
        ("POST /api/feed", {"catgory": ["a"]}, 400, "'catgory' is no parameter"),
        ("POST /api/feed", {"category": "a"}, 400, "category: Expected a list"),
        ("POST /api/feed", {"exclude": ["a"] * 10_001}, 400, "10000"),
        ("POST /api/feed?user=a", {"user": "b"}, 400, "not both"),
        ("POST /api/feed", [], 400, "JSON object"),
        ("POST /api/events", [{"user": "a"}], 400, "Row 0: item is missing"),
        ("PUT /api/mutes", {"user": "a"}, 400, "either category or source"),
    ],
)
def test_an_error_has_one_shape_and_names_its_cause(call, request_line, body, status, cause):
    response = call.attempt(request_line, body)
    assert (response.status_code, response["Content-Type"]) == (status, "application/json")
    assert response.json()["code"].isidentifier()
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer sfp_é", "Basic é"])
def test_a_bad_key_is_refused(header):
    response = Client(headers={"Authorization": header}).get("/api/feed")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert set(response.json()) == {"code", "detail"}


def test_a_crash_is_logged_and_not_shown(call, monkeypatch, caplog):
    monkeypatch.setattr(feeds, "start_visit", lambda *_, **__: 1 / 0)
    call.client.raise_request_exception = False
    response = call.attempt("GET /api/feed")
    assert (response.status_code, response.json()["code"]) == (500, "server_error")
    assert "division" in caplog.text
    assert "division" not in response.text


def test_pages_outside_the_api_keep_their_html(client):
    assert client.get("/apiary")["Content-Type"].startswith("text/html")
    assert client.get("/api/feed", headers={"Host": "other.example"}).json()["code"] == "invalid"


def test_large_bodies_are_refused(call, reader):
    padded = b"[" + b" " * wire.MAX_BODY_BYTES + b"]"
    assert call("POST /api/events", padded)["added"] == 0
    assert Caller.with_token(reader).refusal("POST /api/events", padded)[0] == 413
    assert call.refusal("POST /api/items", b" " * (wire.MAX_BULK_BYTES + 1))[0] == 413
    assert call.refusal("POST /api/items", [{"tags": [0] * wire.MAX_VALUES}])[0] == 413


def load_settings(settings, monkeypatch, origins):
    monkeypatch.setenv("SEMFEED_CORS_ORIGINS", origins)
    for name, value in runpy.run_path(semfeed.settings.__file__).items():
        if name == "MIDDLEWARE" or name.startswith("CORS_"):
            setattr(settings, name, value)


def allowed_origin(origin, path="/api/feed"):
    asking = {"Origin": origin, "Access-Control-Request-Method": "PATCH"}
    answers = [Client().options(path, headers=asking), Client().get(path, headers=asking)]
    assert not any("Access-Control-Allow-Credentials" in answer for answer in answers)
    [allowed] = {answer.get("Access-Control-Allow-Origin") for answer in answers}
    return allowed


def test_only_listed_origins_may_call(settings, monkeypatch):
    assert allowed_origin("https://app.example") is None
    load_settings(settings, monkeypatch, "https://App.example/, http://localhost:3000")
    assert allowed_origin("https://app.example") == "https://app.example"
    assert allowed_origin("http://localhost:3000") == "http://localhost:3000"
    assert allowed_origin("https://app.example.org") is None
    assert allowed_origin("https://app.example", "/accounts/login/") is None
    for wrong in ("*", "app.example", "https://app.example/page"):
        with pytest.raises(ImproperlyConfigured, match="SEMFEED_CORS_ORIGINS"):
            load_settings(settings, monkeypatch, wrong)
