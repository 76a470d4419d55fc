"""Whether two feed entries are one story. Like vectors alone would fold episodes together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

SAME_PAGE_COSINE = 0.5
SAME_TEXT_COSINE = 0.8
NEWS_CYCLE = timedelta(days=3)
HEADLINE_WORDS = 5  # a shorter title may be anyone's
LEAD_WORDS = range(12, 41)
ALIKE = 0.7  # the share of words in common

_TOKEN = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+|(?<=\w )[IVX]{1,4}\b(?=\s*(?:$|[:|(–-]))")
_LAST_PART = re.compile(r"(.+)\s[-|–—·]\s(.+)", re.DOTALL)
_TRACKING = re.compile(r"utm_.*|at_.*|mc_.*|fbclid|gclid|ref|cmp|feature|rss|source", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    pk: int
    original: int | None  # the entry that it is folded into
    source: int | None
    source_title: str
    title: str
    description: str
    url: str
    media_url: str
    language: str
    published: datetime

    @cached_property
    def page(self) -> str:
        """Its link, less what differs between two links to one page. A front page is none."""
        try:
            link = urlsplit(self.url)
        except ValueError:
            return ""
        query = sorted(pair for pair in parse_qsl(link.query) if not _TRACKING.fullmatch(pair[0]))
        path = link.path.rstrip("/")
        host = link.netloc.lower().removeprefix("www.")
        return f"{host}{path}{query}{link.fragment}" if path or query else ""

    @cached_property
    def headline(self) -> tuple[str, ...]:
        """The words of its title, less the publisher's name that some feeds append."""
        parts = _LAST_PART.fullmatch(self.title)
        publisher = "".join(_tokens(f"{self.source_title} {self.page.partition('/')[0]}"))
        signed = parts and "".join(_tokens(parts[2])) in publisher
        return _tokens(parts[1] if parts and signed else self.title)

    @cached_property
    def lead(self) -> tuple[str, ...]:
        return _tokens(self.description)[: LEAD_WORDS[-1]]

    @property
    def is_recording(self) -> bool:
        return bool(self.media_url) or self.page.startswith(("youtube.com/", "youtu.be/"))


def same_story(a: Entry, b: Entry, cosine: float, neighbours: Sequence[Entry]) -> bool:
    """`neighbours` are the entries most like `a`, which show what a feed merely repeats."""
    timely = abs(a.published - b.published) <= NEWS_CYCLE
    if a.source == b.source:  # only an entry whose id has changed
        same_text = (a.title, a.description) == (b.title, b.description)
        same_links = bool(a.page) and (a.page, a.media_url) == (b.page, b.media_url)
        return same_text and same_links and timely
    if a.language and b.language and a.language != b.language:
        return False
    others = [e for e in neighbours if e.source in (a.source, b.source) and e.pk != b.pk]
    others = [e for e in others if (e.original or e.pk) != (b.original or b.pk)]

    def particular(part: Callable[[Entry], object]) -> bool:
        return all(part(other) not in (part(a), part(b)) for other in others)

    same_headline = a.headline == b.headline
    if a.page and a.page == b.page and particular(lambda entry: entry.page):
        # A podcast may link all its episodes to one page.
        return same_headline or (a.media_url == b.media_url and cosine >= SAME_PAGE_COSINE)
    if not timely or cosine < SAME_TEXT_COSINE:
        return False
    same_lead = min(len(a.lead), len(b.lead)) in LEAD_WORDS and _overlap(a.lead, b.lead) >= ALIKE
    if same_headline:
        telling = len(a.headline) >= HEADLINE_WORDS and not (a.is_recording or b.is_recording)
        return (telling or same_lead) and particular(lambda entry: entry.headline)
    return (
        same_lead
        and not (a.is_recording or b.is_recording)
        and _NUMBER.findall(a.title) == _NUMBER.findall(b.title)
        and min(len(a.headline), len(b.headline)) >= HEADLINE_WORDS
        and a.lead[: LEAD_WORDS[0]] == b.lead[: LEAD_WORDS[0]]
        and particular(lambda entry: entry.lead[: LEAD_WORDS[0]])
    )


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.casefold()))


def _overlap(a: Sequence[str], b: Sequence[str]) -> float:
    """Feeds cut a summary at different lengths, so only the shorter length counts."""
    length = min(len(a), len(b))
    first, second = set(a[:length]), set(b[:length])
    return len(first & second) / len(first | second)
