"""Addresses within the site."""

from functools import cache, lru_cache
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString

from recommender.requests import Cursor
from recommender.views.assets import icon

SECTIONS = ("feed", "saved", "history", "insights", "settings")


@cache
def link(name: str) -> str:
    """A named address, worked out once."""
    return reverse(name)


def feed_address(cursor: Cursor, above: int = 0) -> str:
    return f"{link('feed')}?cursor={cursor}" + (f"&above={above}" if above else "")


def fresh_feed_address(category: str = "") -> str:
    return link("feed") + (f"?{urlencode({'category': category})}" if category else "")


@lru_cache(maxsize=16)
def sections(path: str) -> SafeString:
    """The main links, with the one to `path` marked."""
    return format_html_join(
        "",
        '<a href="{}" aria-current="{}" data-go="{}">{}<span>{}</span></a>',
        (
            (link(name), "page" if link(name) == path else "false", name, icon(name), name.title())
            for name in SECTIONS
        ),
    )


def go_back(request: HttpRequest, otherwise: str, fragment: str = "") -> HttpResponseRedirect:
    """To the form's `next`, if that is on this site."""
    target = request.POST.get("next", "")
    if not (target.startswith("/") and url_has_allowed_host_and_scheme(target, None)):
        target = otherwise
    return HttpResponseRedirect(f"{target}#{fragment}" if fragment else target)


def number(text: str | None) -> int:
    """A whole number from an address or a form. Anything else is 0."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0
