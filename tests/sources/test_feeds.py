from datetime import UTC, datetime

import pytest

from catalog.formats.feeds.addresses import channel_feed, feed_address
from catalog.formats.feeds.dates import feed_time
from catalog.formats.feeds.documents import read_feed
from catalog.formats.feeds.entries import MAX_ENTRIES
from catalog.formats.feeds.pages import advertised_feeds
from catalog.formats.records import FormatError
from tests.sources.documents import ATOM, CHANNEL, JSON_FEED, RDF, YOUTUBE, item, rss

URL = "https://me:secret@garden.example/feeds/all?token=secret"
TIME = datetime(2024, 3, 25, 17, 30, tzinfo=UTC)


def only(document, charset=None):
    (entry,) = read_feed(document, URL, charset).entries
    return entry


def test_rss_becomes_plain_text_with_absolute_links():
    html = '<p>Sow <i>early</i>&nbsp;on.</p><script>x()</script><img src="/p.png"><li>Water</li>'
    date = "Mon, 25 Mar 2024 12:30:00 EST"
    entry = only(rss(item("<b>Peas</b>", link="peas", description=html, pubDate=date)))
    assert (entry.title, entry.description) == ("Peas", "Sow early on.\nWater")
    assert entry.url == "https://garden.example/feeds/peas"
    assert (entry.thumbnail, entry.published_at) == ("https://garden.example/p.png", TIME)


@pytest.mark.parametrize(
    ("written", "read"),
    [("Vec<T> if a < b", "Vec<T> if a < b"), ("It&#8217;s R&D &amp; more", "It’s R&D & more")],
)
def test_a_title_that_is_not_html_keeps_its_signs(written, read):
    assert only(rss(item(written))).title == read


def test_only_web_links_are_kept():
    files = '<enclosure url="file:///a.mp3"/><media:thumbnail url="data:image/png,x"/></item>'
    entry = only(rss(item("A", link="javascript:alert(1)").replace("</item>", files)))
    assert (entry.url, entry.thumbnail, entry.media_url) == ("", "", "")


def test_atom():
    feed = read_feed(ATOM, URL)
    (entry,) = feed.entries
    assert (feed.title, feed.site_url) == ("Stars & dust", "https://stars.example/")
    assert (entry.title, entry.description) == ("On <b>x</b>", "Rings of ice\nand rock")
    assert (entry.url, entry.tags) == ("https://stars.example/blog/saturn", ("Planets",))
    assert (entry.published_at, entry.media_type) == (TIME, "video/mp4")
    assert entry.thumbnail == "https://stars.example/blog/rings.png"


def test_rss_1():
    entry = only(RDF)
    assert (entry.guid, entry.title, entry.tags) == ("urn:paper:7", "On knots", ("topology",))


def test_json_feed_with_an_untitled_post():
    entry = only(JSON_FEED)
    assert (entry.guid, entry.title, entry.tags) == ("7", "Bread needs time.", ("baking",))
    assert (entry.media_url, entry.published_at) == ("https://garden.example/7.m4a", TIME)


def test_podcast():
    episode = """<itunes:image href="/cover.jpg"/><item><title>Compost</title>
        <itunes:summary>Heaps</itunes:summary><itunes:keywords>soil, worms</itunes:keywords>
        <enclosure url="/notes.pdf" type="application/pdf"/><enclosure url="/1.mp3?x=1"/></item>"""
    entry = only(rss(episode))
    assert (entry.media_url, entry.media_type) == ("https://garden.example/1.mp3?x=1", "audio/mpeg")
    assert (entry.description, entry.tags) == ("Heaps", ("soil", "worms"))
    assert entry.thumbnail == "https://garden.example/cover.jpg"


def test_youtube():
    video, short = read_feed(YOUTUBE, URL).entries
    assert (video.description, video.media_url) == ("Saw first.\nThen chisel <3", "")
    assert (video.video_id, video.is_short, short.is_short) == ("aaaaaaaaaa1", False, True)


def test_a_feed_cannot_lend_a_video_its_own_link():
    forged = YOUTUBE.replace(b"www.youtube.com/watch", b"forged.example/watch")
    assert read_feed(forged, URL).entries[0].url == "https://www.youtube.com/watch?v=aaaaaaaaaa1"


def test_usual_mistakes_lose_nothing():
    sloppy = """<item><title>Salt & pepper&nbsp;&mdash; 1 < 2\x0b</title>
        <description>One<br>two &amp; <img src="/a?b&c"></description><link>/a?b=1&c=2</link></item>
        <item><title><![CDATA[R&D]]> &amp; co</title></item>"""
    first, second = read_feed(b"<b>Warning</b>\n" + rss(sloppy), URL).entries
    assert (first.title, first.description) == ("Salt & pepper — 1 < 2", "One\ntwo &")
    assert (first.url, second.title) == ("https://garden.example/a?b=1&c=2", "R&D & co")


@pytest.mark.parametrize(
    ("encoding", "declared", "charset"),
    [
        ("utf-8-sig", "", None),
        ("utf-8", "", "iso-8859-1"),
        ("utf-16", ' encoding="UTF-16"', None),
        ("cp1251", ' encoding="windows-1251"', "utf-8"),
        ("cp1251", "", "windows-1251"),
    ],
)
def test_encodings(encoding, declared, charset):
    text = rss(item("Горох")).decode().replace("?>", f"{declared}?>")
    assert only(text.encode(encoding), charset).title == "Горох"


@pytest.mark.parametrize(
    ("spelling", "time"),
    [
        ("25 March 2024 18:30 +01:00", TIME),
        ("Mon, 25 Mar 2024 18:30:00 CET", TIME),
        ("2024-03-25 17:30", TIME),
        ("March 25, 2024 5:30 PM", TIME),
        ("Thu, 01 Jan 1970 00:00:00 GMT", None),
        ("01/02/2024", None),
        ("soon", None),
    ],
)
def test_dates(spelling, time):
    assert feed_time(spelling) == time


def test_references_to_no_character_leave_text_that_can_be_stored():
    entry = only(rss("<item><title>a&#0;<b>&#xD83D;</b>&#8217;&#x1;</title></item>"))
    assert entry.title.replace("\ufffd", "") == "a’"


def test_an_entity_cannot_read_a_file(tmp_path):
    (tmp_path / "file").write_text("secret")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "file").as_uri()}">]>'
    assert only(f"{doctype}<rss><item><title>&x;</title></item></rss>".encode()).title == "&x;"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSED = {
    "entity in it is too large": [
        f'<!DOCTYPE rss [<!ENTITY e0 "ha">{LAUGHS}]><rss>&e9;</rss>',
        f'<!DOCTYPE rss [<!ENTITY e "{"a" * 10_000}">]><rss>{"&e;" * 100_000}</rss>',
    ],
    "nests too deep": ["<rss>" + "<a>" * 100_000 + "</rss>"],
    "JSON is damaged": ['{"a":' * 100_000],
    "parts": ["<rss>" + "<a/>" * 2_000_000 + "</rss>"],
    "the limit is": ["<rss>" + "<item/>" * (MAX_ENTRIES + 1) + "</rss>"],
    "XML is damaged": ['<feed xmlns="<![CDATA[&#xD800;"></feed>'],
    "breaks off": ["<rss><channel><item><title>Half a ti"],
    "not a feed": ["", "<html><rss></rss></html>", "<p><rss></rss></p>"],
    "JSON Feed": ['{"items": []}'],
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(message):
    for document in REFUSED[message]:
        with pytest.raises(FormatError, match=message):
            read_feed(document.encode(), URL)


def test_advertised_feeds():
    page = f"""<base href="/blog/"><link rel="stylesheet" href="a.css">
        <link rel="alternate" type="application/rss+xml" title="Comments" href="c.xml">
        <link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">
        <LINK REL="Alternate" TYPE="application/atom+xml" HREF="atom.xml">
        <link rel="canonical" href="https://www.youtube.com/channel/{CHANNEL}">"""
    assert advertised_feeds(page.encode(), "https://a.example/x") == [
        "https://a.example/blog/atom.xml",
        channel_feed(CHANNEL),
        "https://a.example/blog/c.xml",
    ]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" a.example/feed#top ", "https://a.example/feed"),
        ("feed://a.example/rss", "https://a.example/rss"),
        ("feed:http://a.example/rss", "http://a.example/rss"),
        (f"m.youtube.com/channel/{CHANNEL}/videos", channel_feed(CHANNEL)),
        ("youtube.com/@workshop", "https://www.youtube.com/@workshop"),
        (
            "https://youtube.com/playlist?list=PL1&si=x",
            "https://www.youtube.com/feeds/videos.xml?playlist_id=PL1",
        ),
    ],
)
def test_typed_addresses(typed, address):
    assert feed_address(typed) == address
