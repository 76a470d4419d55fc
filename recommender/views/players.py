"""What an item can be played with, if anything."""

import re
from dataclasses import dataclass
from typing import Literal

from accounts.security import YOUTUBE_PLAYER
from catalog.formats.records import YOUTUBE_PREFIX
from catalog.models import Item
from recommender.views.wording import web_link

_YOUTUBE = re.compile(
    rf"(?:{YOUTUBE_PREFIX}|https?://(?:youtu\.be/|(?:www\.|m\.|music\.)?youtube\.com/"
    r"(?:watch\?(?:[^#]*&)?v=|shorts/|embed/|live/)))([\w-]{11})(?![\w-])",
    re.ASCII,
)
_SMALL_STILL = re.compile(r"(https?://i\d?\.ytimg\.com/vi/[\w-]{11}/)default\.jpg")


@dataclass(frozen=True, slots=True)
class Player:
    kind: Literal["youtube", "audio", "video"]
    address: str


def player_of(item: Item) -> Player | None:
    if video := _YOUTUBE.match(item.key) or _YOUTUBE.match(item.url):
        return Player("youtube", f"{YOUTUBE_PLAYER}/embed/{video[1]}")
    if address := web_link(item.media_url):
        return Player("audio" if item.media_type.startswith("audio") else "video", address)
    return None


def picture(thumbnail: str) -> str:
    """The thumbnail to show. YouTube's default is 120 pixels wide, so take its larger twin."""
    still = _SMALL_STILL.fullmatch(thumbnail)
    return f"{still[1]}hqdefault.jpg" if still else web_link(thumbnail)
