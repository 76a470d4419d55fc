"""Every call, by every kind of caller, aimed at every kind of user.

Four users hold the same things, marked so that an answer shows whose they are. An API user has
the same name as each account, since that is where the two could be confused.
"""

from datetime import UTC, datetime

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from accounts import sql
from accounts.keys import create_personal_token
from accounts.models import Preferences, ServerKey, User
from catalog.models import Category, Event, Item, Source
from catalog.models.uploads import Upload
from recommender.models import SavedItem
from recommender.personal_data import export_user
from tests.web.api_callers import Caller
from tests.web.helpers import PASSWORD, categories, keys_in

ME, OTHER = "me@example.org", "other@example.org"
ACCOUNTS = {"login", "token"}
KEYS = {"read-only key", "key"}
READERS, WRITERS = ACCOUNTS | KEYS, ACCOUNTS | {"key"}
STRANGERS = ["nobody", "guest", "revoked key", "old token", "inactive login", "inactive token"]
PUBLIC = {"/api/schema", "/api/docs"}

# Who may make each call, and what it is given. `user` is filled in with each name in turn.
CALLS = {
    "GET /api/feed": (READERS, {"user": None}),
    "POST /api/feed": (READERS, {"user": None}),
    "GET /api/events": (READERS, {"user": None}),
    "POST /api/events": (WRITERS, {"user": None, "item": "fresh"}),
    "DELETE /api/events": (WRITERS, {"user": None, "all": True}),
    "GET /api/takeout": (READERS, {"user": None}),
    "POST /api/takeout": (WRITERS, {"user": None, "body": b"[]"}),
    "DELETE /api/takeout": (WRITERS, {"user": None}),
    "GET /api/items": (READERS, {}),
    "POST /api/items": ({"key"}, {"id": "fresh", "title": "Changed"}),
    "DELETE /api/items": ({"key"}, {"id": "fresh"}),
    "GET /api/items/<path:id>": (READERS, {}),
    "DELETE /api/items/<path:id>": ({"key"}, {}),
    "GET /api/similar": (READERS, {"user": None, "item": "fresh"}),
    "GET /api/search": (READERS, {"user": None, "q": "private or water"}),
    "GET /api/categories": (READERS, {}),
    "GET /api/sources": (READERS, {}),
    "PUT /api/verdict": (WRITERS, {"user": None, "item": "fresh", "verdict": "like"}),
    "DELETE /api/verdict": (WRITERS, {"user": None, "item": "held"}),
    "GET /api/saved": (READERS, {"user": None}),
    "PUT /api/saved": (WRITERS, {"user": None, "item": "fresh"}),
    "DELETE /api/saved": (WRITERS, {"user": None, "item": "held"}),
    "PUT /api/mutes": (WRITERS, {"user": None, "category": "Loud"}),
    "DELETE /api/mutes": (WRITERS, {"user": None, "category": "Muted"}),
    "GET /api/preferences": (READERS, {"user": None}),
    "PATCH /api/preferences": (WRITERS, {"user": None, "novelty": 0.5}),
    "GET /api/user": (READERS, {"user": None}),
    "DELETE /api/user": ({"key"}, {"user": None}),
    "POST /api/user/close": (ACCOUNTS, {"password": PASSWORD}),
    "GET /api/user/export": (READERS, {"user": None}),
    "GET /api/user/insights": (READERS, {"user": None}),
    "POST /api/user/merge": ({"key"}, {"user": None, "guest": "visitor"}),
    "POST /api/user/token": ({"login"}, {}),
    "DELETE /api/user/token": (ACCOUNTS, {}),
    "POST /api/order": (KEYS, {"ids": ["fresh", "held"]}),
}
READING_POSTS = {"POST /api/feed", "POST /api/order"}
# These must show the user's own mark, which proves that a leak would be noticed.
TELLING = {
    f"GET /api/{name}"
    for name in ("events", "takeout", "preferences", "user", "user/export", "user/insights")
}


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern), pattern.callback


def test_every_endpoint_is_in_the_table():
    served = {
        f"{method} {route}"
        for route, view in routes(get_resolver().url_patterns)
        if route.startswith("/api") and route not in PUBLIC
        for method in view.cls().allowed_methods
    }
    assert served == set(CALLS)


def mark(user):
    return f"secret-{user.pk}-"


def furnish(user, held, muted):
    own = Category.objects.create(name=mark(user))
    private = Item.objects.create(
        key=mark(user), owner=user, title=f"private {mark(user)}", category=own
    )
    when = datetime.now(UTC)
    Event.objects.create(user=user, item=private, timestamp=when, key=mark(user))
    Event.objects.create(user=user, item=held, timestamp=when, type=Event.Type.LIKE)
    Upload.objects.create(user=user, kind="history", state="waiting", problem=mark(user))
    SavedItem.objects.create(user=user, item=held)
    Preferences.objects.create(user=user, muted_categories=[muted.pk], interests=[own.pk])


@pytest.fixture
def users():
    for old, new in zip(keys_in(categories()[0], 2), ("fresh", "held"), strict=True):
        Item.objects.filter(key=old).update(key=new)
    Source.objects.create(url="https://example.org/feed?secret-0-", title="Example")
    Category.objects.create(name="Loud")
    muted, held = Category.objects.create(name="Muted"), Item.objects.get(key="held")
    users = {("account", name): User.objects.create_user(name, PASSWORD) for name in (ME, OTHER)}
    users |= {("api", name): User.objects.create(external_id=name) for name in (ME, OTHER)}
    for user in users.values():
        furnish(user, held, muted)
    for name in (ME, OTHER):
        create_personal_token(users["account", name])
    visitor = User.objects.create(external_id="visitor")
    Event.objects.create(user=visitor, item=held, timestamp=datetime.now(UTC))
    return users


def make_caller(kind, me):
    if kind.endswith("key"):
        caller = Caller.with_key(read_only=kind == "read-only key")
    elif kind.endswith("token"):
        caller = Caller.with_token(me)
    elif kind == "nobody":
        caller = Caller()
    else:
        caller = Caller.with_login(User.objects.create() if kind == "guest" else me)
    if kind == "revoked key":
        ServerKey.objects.all().delete()
    elif kind == "old token":
        create_personal_token(me)
    elif kind.startswith("inactive"):
        User.objects.filter(pk=me.pk).update(is_active=False)
    return caller


def holdings(users):
    """Everything that is stored, by whose it is."""
    alive = set(User.objects.values_list("pk", flat=True))
    held = {user: user.pk in alive and export_user(user.pk) for user in users.values()}
    return held | {"catalog": list(Item.objects.order_by("pk").values_list("title", "removed"))}


def rows_written():
    """In this transaction. Far quicker than `holdings` at showing that nothing changed."""
    return sql.rows("SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_user_tables")


def attempt(caller, call, name, users, before):
    """The answer and whose data changed. Then the change is undone."""
    given = {key: name if key == "user" else value for key, value in CALLS[call][1].items()}
    written = rows_written()
    with transaction.atomic():
        response = caller.attempt(call.replace("<path:id>", "fresh"), **given)
        after = holdings(users) if rows_written() != written else before
        transaction.set_rollback(True)
    return response, {owner for owner in before if before[owner] != after[owner]}


@pytest.mark.parametrize("kind", [*STRANGERS, *sorted(READERS)])
def test_nobody_reads_or_changes_anothers_data(users, kind):
    caller = make_caller(kind, users["account", ME])
    before = holdings(users)
    for call, (allowed, given) in CALLS.items():
        for name in (ME, OTHER) if "user" in given else (ME,):
            response, changed = attempt(caller, call, name, users, before)
            case = f"{call} for {name}: {response.status_code} {response.text[:200]}"
            seen = {user for user in users.values() if mark(user) in response.text}
            assert "secret-0-" not in response.text, case
            if kind not in allowed or (kind in ACCOUNTS and name != ME):
                refusal = 401 if kind in STRANGERS else 403
                if call == "POST /api/events" and kind in ACCOUNTS:
                    refusal = 400  # refused row by row
                assert (response.status_code, seen, changed) == (refusal, set(), set()), case
                continue
            assert response.status_code < 300, case
            own = users["api" if kind in KEYS else "account", name]
            assert seen == {own} if call in TELLING else seen <= {own}, case
            if call.startswith("GET") or call in READING_POSTS:
                assert changed == ({own} if "/feed" in call else set()), case  # the page served
            else:
                assert changed == {"catalog" if "/items" in call else own}, case


@pytest.mark.parametrize("kind", sorted(READERS))
def test_anothers_private_item_does_not_exist(users, kind):
    caller, key = make_caller(kind, users["account", ME]), mark(users["account", OTHER])
    assert caller("GET /api/items", id=key)["results"] == []
    assert caller.attempt(f"GET /api/items/{key}").status_code == 404
    assert caller.attempt("GET /api/similar", user=ME, item=key).status_code == 404
    for call, more in (("PUT /api/saved", {}), ("PUT /api/verdict", {"verdict": "like"})):
        assert caller.attempt(call, user=ME, item=key, **more).status_code in (403, 404)
    caller.attempt("POST /api/events", user=ME, item=key)
    assert Event.objects.filter(item__key=key, item__owner__isnull=False).count() == 1


@pytest.mark.parametrize("kind", sorted(READERS))
def test_anothers_cursor_gives_nothing(users, kind):
    theirs = [
        Caller.with_token(users["account", OTHER])("GET /api/feed"),
        Caller.with_key()("GET /api/feed", user=OTHER),
    ]
    caller = make_caller(kind, users["account", ME])
    for cursor in (page[name] for page in theirs for name in ("cursor", "next_cursor")):
        assert caller.attempt("GET /api/feed", user=ME, cursor=cursor).status_code == 400


def test_a_reader_cannot_see_what_editors_hold_back(users):
    Item.objects.filter(key="fresh").update(hidden=True)
    reader = Caller.with_token(users["account", ME])
    assert reader.attempt("GET /api/items/fresh").status_code == 404
    assert reader.attempt("POST /api/events", item="fresh").status_code == 400
    assert reader.attempt("PUT /api/verdict", item="fresh", verdict="like").status_code == 404
    assert Caller.with_key()("GET /api/items/fresh")["status"] == "hidden"


def test_a_login_changes_nothing_without_the_csrf_token(users):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(users["account", ME])
    for call in (call for call in CALLS if not call.startswith("GET")):
        response = browser.generic(*call.split(), b"{}")
        assert (response.status_code, "CSRF" in response.json()["detail"]) == (403, True), call
    browser.cookies["csrftoken"] = "t" * 32
    form = "application/x-www-form-urlencoded"
    sent = browser.post("/api/events", '{"item": "fresh"}', form, headers={"X-CSRFToken": "t" * 32})
    assert sent.json()["added"] == 1
