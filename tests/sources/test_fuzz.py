"""Damaged documents give FormatError or values that are fit to store, and nothing else."""

from contextlib import suppress

import orjson
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats.feeds.documents import read_feed
from catalog.formats.feeds.pages import advertised_feeds
from catalog.formats.feeds.subscriptions import Subscription, read_subscriptions, write_opml
from catalog.formats.items import MAX_DESCRIPTION, MAX_TITLE
from catalog.formats.records import FormatError
from catalog.formats.values import link, text
from catalog.sources.marks import item_key, mark_entries
from tests.formats.damage import damaged, seeded, words
from tests.sources.documents import ATOM, CHANNEL, JSON_FEED, RDF, YOUTUBE, item, opml, rss

URL = "https://a.example/feed"
values = st.recursive(st.none() | st.floats() | words, st.lists, max_leaves=3)


def check_feed(data, charset=None):
    try:
        feed = read_feed(data, URL, charset)
    except FormatError:
        return
    assert text(feed.title, "title", MAX_TITLE) == feed.title
    for entry, marks in mark_entries(feed.entries, 1):
        assert marks and entry.title and len(item_key(entry, URL)) < 255
        for value in (entry.title, entry.description, *entry.tags):
            assert text(value, "text", MAX_DESCRIPTION) == value
        for address in (entry.url, entry.thumbnail, entry.media_url):
            assert link(address, "link") == address


@seeded
@given(
    damaged(ATOM, RDF, JSON_FEED, YOUTUBE, rss(item("A", description="<p>b</p>", link="/c"))),
    st.sampled_from([None, "latin-1", "utf-16", "unknown"]),
)
def test_damaged_feeds(data, charset):
    check_feed(data, charset)


@seeded
@given(
    st.dictionaries(st.sampled_from(["link", "guid", "description", "pubDate", "category"]), words)
)
def test_rss_with_any_values(parts):
    check_feed(rss(item("A", **parts)))


@seeded
@given(st.dictionaries(st.sampled_from(list(orjson.loads(JSON_FEED)["items"][0])), values))
def test_json_with_any_values(entry):
    check_feed(orjson.dumps({"version": "https://jsonfeed.org/version/1", "items": [entry]}))


@seeded
@given(damaged(b'<base href="/"><link rel="alternate" type="application/rss+xml" href="/rss">'))
def test_damaged_pages(page):
    assert all(link(address, "link") for address in advertised_feeds(page, URL))


@seeded
@given(
    damaged(
        opml(f'<outline text="A"><outline text="B" xmlUrl="{URL}"/></outline>'),
        f'Id,Url,Title\n{CHANNEL},http://www.youtube.com/channel/{CHANNEL},"A, B"\n'.encode(),
    )
)
def test_damaged_lists(data):
    with suppress(FormatError):
        feeds = [row for row in read_subscriptions(data) if isinstance(row, Subscription)]
        assert all(link(feed.url, "link") and "\0" not in feed.title for feed in feeds)
        assert write_opml(feeds).count(b" xmlUrl=") >= len(feeds)
