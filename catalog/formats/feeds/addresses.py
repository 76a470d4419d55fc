"""Addresses as people type them and as feeds spell them."""

import re
from urllib.parse import parse_qs, urljoin, urlsplit

from catalog.formats.values import MAX_LINK, link, shown

YOUTUBE = "https://www.youtube.com"
YOUTUBE_FEEDS = f"{YOUTUBE}/feeds/videos.xml"
CHANNEL_ID = r"UC[\w-]{22}"
MAX_FEED_ADDRESS = 2000  # bytes; PostgreSQL cannot index much more

_FEED_SCHEME = re.compile(r"^(?:feed|itpc|pcast):(?://)?", re.I)
_BARE_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]|$)")
_TRACKING = re.compile(r"(?:utm_\w+|at_\w+|mc_[ce]id|fbclid|gclid|xtor|ref)=")


def feed_address(typed: str) -> str:
    """The address to fetch. Raises ValueError, with a message for the user."""
    address = _FEED_SCHEME.sub("", typed.strip())
    if _BARE_HOST.match(address):
        address = f"https://{address}"
    if not link(address, "The address"):
        raise ValueError("The address is empty")
    if len(address.encode()) > MAX_FEED_ADDRESS:
        raise ValueError(f"The address {shown(address)} is over {MAX_FEED_ADDRESS:,} bytes long")
    parts = urlsplit(address)._replace(fragment="")
    if parts.hostname not in ("youtube.com", "www.youtube.com", "m.youtube.com"):
        return parts.geturl()
    if channel := re.match(rf"/channel/({CHANNEL_ID})(?:/|$)", parts.path):
        return channel_feed(channel[1])
    if parts.path == "/playlist" and (lists := parse_qs(parts.query).get("list")):
        return f"{YOUTUBE_FEEDS}?playlist_id={lists[0]}"
    return YOUTUBE + parts._replace(scheme="", netloc="").geturl()


def channel_feed(channel_id: str) -> str:
    return f"{YOUTUBE_FEEDS}?channel_id={channel_id}"


def web_link(base: str, reference: str) -> str:
    """An absolute http(s) address, or "" for anything else."""
    reference = reference.strip()
    if len(reference) > MAX_LINK:
        return ""
    try:
        if reference and not reference.startswith(("https://", "http://")):
            reference = urljoin(_public_part(base), reference)
        return link(reference, "link")
    except ValueError:
        return ""


def _public_part(address: str) -> str:
    """A private feed's password or token must not pass into the links that readers see."""
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def story_address(address: str) -> str:
    """What all spellings of a link share. "" for a site's front page, which is no one story."""
    parts = urlsplit(address)
    query, fragment = (
        "&".join(sorted(pair for pair in part.split("&") if pair and not _TRACKING.match(pair)))
        for part in (parts.query, parts.fragment)
    )
    path = parts.path.rstrip("/")
    if not (path or query or fragment):
        return ""
    return f"{parts.netloc.lower().removeprefix('www.')}{path}?{query}#{fragment}"
