"""JSON Feed, versions 1 and 1.1."""

from typing import Any

import orjson

from catalog.formats.feeds.addresses import web_link
from catalog.formats.feeds.dates import feed_time
from catalog.formats.feeds.entries import Entry, Feed, check_count, one_line, playable
from catalog.formats.feeds.markup import check_parts
from catalog.formats.feeds.plain_text import html_text
from catalog.formats.records import FormatError


def read_json_feed(data: bytes, url: str) -> Feed:
    check_parts(data, b"[{,")
    try:
        feed = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise FormatError(f"The JSON is damaged: {error}.") from None
    if "jsonfeed.org" not in _text(feed, "version") or not isinstance(feed.get("items"), list):
        raise FormatError('This is JSON, but lacks the "version" and "items" of a JSON Feed.')
    check_count(len(feed["items"]))
    entries = (_entry(item, url) for item in _list(feed, "items", dict))
    site_url = web_link(url, _text(feed, "home_page_url"))
    return Feed(one_line(_text(feed, "title")), site_url, [e for e in entries if e.title])


def _entry(item: dict[str, Any], base: str) -> Entry:
    content, picture = html_text(_text(item, "content_html"))
    media_url, media_type = playable(
        (web_link(base, _text(file, "url")), _text(file, "mime_type"))
        for file in _list(item, "attachments", dict)
    )
    return Entry(
        guid=str(item["id"]) if isinstance(item.get("id"), str | int | float) else "",
        title=_text(item, "title"),
        description=_text(item, "summary", "content_text") or content,
        url=web_link(base, _text(item, "url", "external_url")) or media_url,
        thumbnail=web_link(base, _text(item, "image", "banner_image") or picture),
        tags=tuple(_list(item, "tags", str)),
        published_at=feed_time(_text(item, "date_published", "date_modified")),
        media_url=media_url,
        media_type=media_type,
    )


def _text(parent: dict[str, Any], *names: str) -> str:
    return next((value for n in names if isinstance(value := parent.get(n), str) and value), "")


def _list(parent: dict[str, Any], name: str, kind: type) -> list[Any]:
    values = parent.get(name)
    return [v for v in values if isinstance(v, kind)] if isinstance(values, list) else []
