"""Our feed reader beside feedparser, on generated feeds."""

from functools import partial
from io import BytesIO

import feedparser

from benchmarks.timing import Comparison, race
from catalog.formats.feeds.documents import read_feed

NOTES = "<p>Notes on <a href='https://example.org/a'>an episode</a>, with <b>stress</b>.</p>" * 10
EPISODE = """<item><title>Episode {0}</title><guid>{0}</guid><link>https://example.org/{0}</link>
<pubDate>Mon, 25 Mar 2024 17:30:00 GMT</pubDate><description><![CDATA[{1}]]></description>
<enclosure url="https://example.org/{0}.mp3" type="audio/mpeg"/></item>"""


def compare() -> list[Comparison]:
    return [_compare(entries) for entries in (15, 1000)]


def _compare(entries: int) -> Comparison:
    items = "".join(EPISODE.format(number, NOTES) for number in range(entries))
    data = f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()
    ours = partial(read_feed, data, "https://example.org/feed")
    return Comparison(
        f"read a feed of {entries:,} entries",
        "feedparser",
        *race(ours, lambda: feedparser.parse(BytesIO(data)), rounds=3),
        target=2,
        note="ours gives plain text, the peer safe HTML",
    )
