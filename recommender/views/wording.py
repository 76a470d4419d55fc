"""How values are put to a reader."""

import re
import time
from datetime import datetime
from typing import Any

from django.conf.locale import LANG_INFO

from recommender.store.cards import Card

UNITS_OF_AGE = (
    ("year", 31557600),
    ("month", 2629800),
    ("week", 604800),
    ("day", 86400),
    ("hour", 3600),
    ("minute", 60),
)
HUES = 12
SUMMARY_LENGTH = 260
MODES = {
    "focused": ("Focused", "You are staying with one topic."),
    "switching": ("Switching", "You seem to be moving on to another topic."),
    "exploring": ("Exploring", "You are hopping from topic to topic."),
}
# The dial's stops: the share of novel items, and its name.
DIAL = {
    0.0: "Stay on topic",
    0.25: "Mostly familiar",
    0.5: "Half and half",
    0.75: "Mostly new",
    1.0: "Surprise me",
}
_HOST = re.compile(r"https?://(?:[^/?#\\]*@)?(?:www\.)?([^/?#:\\]+)", re.IGNORECASE)


def age(moment: datetime) -> str:
    seconds = time.time() - moment.timestamp()
    for unit, length in UNITS_OF_AGE:
        if count := int(abs(seconds) // length):
            span = f"{count} {unit}{'s' if count > 1 else ''}"
            return f"{span} ago" if seconds > 0 else f"in {span}"
    return "just now"


def host(url: str) -> str:
    """Empty unless the link is http or https."""
    return match[1] if (match := _HOST.match(url)) else ""


def origin(card: Card) -> str:
    return "Model-written sample" if card.is_sample else card.source or host(card.url)


def web_link(url: str) -> str:
    return url if _HOST.match(url) else ""


def summary(text: str) -> str:
    return text if len(text) <= SUMMARY_LENGTH else text[:SUMMARY_LENGTH].rsplit(" ", 1)[0] + "…"


def hue(category_id: int) -> str:
    """A class that gives a category its colour. Neighbouring ids get distant ones."""
    return f"hue{category_id * 5 % HUES}"


def language_name(code: str) -> str:
    names: dict[str, Any] = LANG_INFO
    return names.get(code, {}).get("name", code)
