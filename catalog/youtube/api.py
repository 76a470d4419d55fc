"""The two calls that we make to the YouTube Data API."""

import json
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.conf import settings

from catalog.fetch import FetchError, fetch
from catalog.formats.items import MAX_CATEGORY
from catalog.formats.tags import TagReader
from catalog.formats.values import label

IDS_A_CALL = 50
AFTER_FAULT = 300  # seconds
AFTER_REFUSAL = 3600
SPENT = {"quotaExceeded", "dailyLimitExceeded"}
QUOTA_ZONE = "America/Los_Angeles"  # a day's quota starts at midnight there
# Those that an uploader can choose.
CATEGORIES = (
    *("Autos & Vehicles", "Comedy", "Education", "Entertainment", "Film & Animation", "Gaming"),
    *("Howto & Style", "Music", "News & Politics", "Nonprofits & Activism", "People & Blogs"),
    *("Pets & Animals", "Science & Technology", "Sports", "Travel & Events"),
)


class Labels(NamedTuple):
    category: str = ""
    tags: tuple[str, ...] = ()


class Unavailable(Exception):
    """The message holds nothing that the server sent, which might repeat the key."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Client:
    def __init__(self) -> None:
        self.categories = {"": ""}

    def labels(self, videos: Collection[str]) -> dict[str, Labels]:
        """Deleted and private videos are absent."""
        try:
            found = _snippets("videos", videos)
            numbers = {video: found[video].get("categoryId", "") for video in found}
            if new := set(numbers.values()) - self.categories.keys():
                named = _snippets("videoCategories", new)
                for number in new:
                    name = named.get(number, {}).get("title")
                    self.categories[number] = label(name, "category", MAX_CATEGORY)
            tags = TagReader(list)
            return {
                video: Labels(self.categories[numbers[video]], tags.read(snippet.get("tags", [])))
                for video, snippet in found.items()
            }
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Unavailable("Its answer is not in the documented form.", AFTER_FAULT) from None


def _snippets(resource: str, ids: Collection[str]) -> dict[str, Any]:
    query = {"part": "snippet", "id": ",".join(sorted(ids)), "key": settings.YOUTUBE_API_KEY}
    url = f"{settings.YOUTUBE_API_URL.rstrip('/')}/{resource}?{urlencode(query)}"
    try:
        response = fetch(url, seconds=20, max_bytes=10 * 2**20)
    except FetchError as error:
        raise Unavailable(str(error), AFTER_FAULT) from None
    if response.status == 200:
        return {item["id"]: item["snippet"] for item in json.loads(response.body)["items"]}
    if response.status == 404 and b"videoCategoryNotFound" in response.body:
        return {}
    if response.status not in (400, 401, 403):
        raise Unavailable(f"It answered with status {response.status}.", AFTER_FAULT)
    errors = json.loads(response.body)["error"].get("errors", [])
    if any(error.get("reason") in SPENT for error in errors):
        now = datetime.now(ZoneInfo(QUOTA_ZONE))
        renewal = (now + timedelta(days=1)).replace(hour=0, minute=1)
        raise Unavailable("Today's quota is spent.", renewal.timestamp() - now.timestamp())
    raise Unavailable(
        f"It refused the key (status {response.status}). Check SEMFEED_YOUTUBE_KEY, and that "
        "its project has the API enabled.",
        AFTER_REFUSAL,
    )
