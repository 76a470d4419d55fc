"""What happens by itself on a running site."""

from tests.local.processes import wait_for

FITTED = """
from recommender.models import Profile
fitted = Profile.objects.filter(user__external_id="fitted", fitted_version=1)
print(fitted.exclude(parameters=None).count())
"""


def feed_ids(site, key, query):
    return [result["id"] for result in site.request(f"/api/feed?{query}", key=key)[1]["results"]]


def test_a_posted_item_is_embedded_and_served(site, key):
    row = {"id": "posted", "title": "How tides work", "category": "Posted"}
    assert site.request("/api/items", [row], key)[0] == 200
    wait_for(lambda: feed_ids(site, key, "user=w&category=Posted") == ["posted"], 120)


def test_a_worker_fits_a_user_and_counts_their_events(site, key):
    rows = [{"user": "fitted", "item": item} for item in feed_ids(site, key, "user=fitted")]
    site.request("/api/events", rows, key)
    wait_for(lambda: site.run("shell", "-v0", "-c", FITTED).strip() == "1", 120)
    watched = {row["item"] for row in rows}
    wait_for(lambda: watched <= set(feed_ids(site, key, "strategy=popular&page_size=100")), 120)


def test_texts_are_ordered_by_the_encoder_worker(site, key):
    texts = ["A cat", "A kitten", "Tax law", "Tax rules"]
    status, answer = site.request("/api/order", {"texts": texts}, key)
    assert status == 200
    assert "".join(texts[index][0] for index in answer["order"]) in ("ATAT", "TATA")


def test_the_setup_link_leads_to_the_admin(admin_page):
    admin_page.goto("/admin/")
    assert admin_page.get_by_role("link", name="Fitted models").first.is_visible()
