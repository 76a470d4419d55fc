"""The feed as HTML, beside the same page from the API, over HTTP."""

import re
import statistics
import time
from collections import defaultdict

from django.conf import settings
from django.test import Client as Browser

from accounts import sql
from accounts.api_users import ensure_api_users
from accounts.models import User
from benchmarks.site.server import Client
from benchmarks.timing import Comparison
from catalog.models import Item
from recommender import feedback, refits
from recommender.views.feed import PAGE_SIZE, SCRIPT_COOKIE

ROUNDS = 60
TARGET = 0.5  # at most twice the API's time
PEER = "the API's page"


def compare(client: Client, readers: list[str], label: str) -> list[Comparison]:
    """Each reader gets a signed-in twin with the same history, and both do the same things."""
    laps: dict[str, list[float]] = defaultdict(list)
    pairs = [(name, pk, *twin_of(pk)) for name, pk in ensure_api_users(readers).items()]

    def api(work: str, path: str) -> str:
        started = time.perf_counter()
        answer = client.call(path)
        laps[f"api {work}"].append(time.perf_counter() - started)
        assert len(answer["results"]) == PAGE_SIZE
        return answer["next"][answer["next"].index("/api/") :]

    def html(work: str, path: str, headers: dict[str, str]) -> str:
        started = time.perf_counter()
        page = get(client, path, headers)
        laps[work].append(time.perf_counter() - started)
        assert page.count("<article") == PAGE_SIZE
        return re.findall(r'rel="next" href="([^"]+)"', page)[0]

    def cache_pages(*user_ids: int) -> None:
        for pk in user_ids:
            refits.refit(pk)
        client.call("/healthz")  # wakes the server, so that neither side pays for that

    items = Item.objects.filter(servable=True).order_by("shuffle")[:ROUNDS]
    for number, item in enumerate(items):
        name, user_id, twin_id, cookie = pairs[number % len(pairs)]
        browser = {"Cookie": f"{cookie}; {SCRIPT_COOKIE}=1"}
        front = f"/api/feed?user={name}&page_size={PAGE_SIZE}"
        for pk in (user_id, twin_id):
            feedback.record_opening(pk, item)
        theirs, ours = api("after a click", front), html("after a click", "/", browser)
        for work, headers in (("next", browser), ("scroll", browser | {"HX-Request": "true"})):
            cache_pages(user_id, twin_id)
            theirs, ours = api(work, theirs), html(work, ours, headers)
        for work, headers in (("first", browser), ("first, no script", {"Cookie": cookie})):
            cache_pages(user_id, twin_id)
            theirs, _ = api(work, front), html(work, "/", headers)
            client.call(theirs)  # or the API would take the next first page for a retry

    median = {name: statistics.median(seconds) for name, seconds in laps.items()}
    return [
        Comparison(f"HTML {work}, {label}", PEER, median[work], median[f"api {work}"], TARGET)
        for work in median
        if not work.startswith("api")
    ]


def twin_of(user_id: int) -> tuple[int, str]:
    twin, _ = User.objects.get_or_create(email=f"twin-{user_id}@example.org")
    sql.rows(
        """INSERT INTO catalog_event (user_id, item_id, timestamp, type)
           SELECT %(twin)s::int8, item_id, timestamp, type FROM catalog_event
           WHERE user_id = %(user)s::int8 ON CONFLICT DO NOTHING""",
        {"twin": twin.pk, "user": user_id},
    )
    refits.refit(twin.pk)
    browser = Browser()
    browser.force_login(twin)
    session = browser.cookies[settings.SESSION_COOKIE_NAME].value
    return twin.pk, f"{settings.SESSION_COOKIE_NAME}={session}; csrftoken={'x' * 32}"


def get(client: Client, path: str, headers: dict[str, str]) -> str:
    """The page, after the redirect that gives a new visit its address."""
    client.connection.request("GET", path, headers=headers)
    response = client.connection.getresponse()
    text = response.read().decode()
    return get(client, response.headers["Location"], headers) if response.status == 302 else text
