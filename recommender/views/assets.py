"""Styles, script and icons: joined, compressed and named by content, with no build step."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

STYLES = ("base", "frame", "forms", "cards", "feed", "pages", "charts")
SCRIPTS = ("site", "player", "shortcuts")
BUNDLES = {
    "site.css": ("text/css", [f"semfeed/{name}.css" for name in STYLES]),
    "site.js": (
        "text/javascript",
        ["django_htmx/htmx-2.min.js", *(f"semfeed/{name}.js" for name in SCRIPTS)],
    ),
    "icons.svg": ("image/svg+xml", ["semfeed/icons.svg"]),
    "icon.svg": ("image/svg+xml", ["semfeed/icon.svg"]),
}


@dataclass(frozen=True, slots=True)
class Bundle:
    plain: bytes
    compressed: bytes
    version: str


@cache
def bundle(name: str) -> Bundle:
    plain = b"\n".join(Path(str(finders.find(part))).read_bytes() for part in BUNDLES[name][1])
    return Bundle(plain, gzip.compress(plain), hashlib.sha256(plain).hexdigest()[:10])


@cache
def address(name: str) -> str:
    return reverse("asset", args=[bundle(name).version, name])


@cache
def icon(name: str) -> SafeString:
    picture = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(picture, address("icons.svg"), name)


@require_safe
def serve(request: HttpRequest, version: str, name: str) -> HttpResponse:
    if name not in BUNDLES:
        raise Http404
    found = bundle(name)
    # A page from before an upgrade still gets its styles, but must not keep them.
    lifetime = "public, max-age=31536000, immutable" if version == found.version else "no-store"
    headers = {"Cache-Control": lifetime, "Vary": "Accept-Encoding"}
    if compressed := "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
    body = found.compressed if compressed else found.plain
    return HttpResponse(body, content_type=f"{BUNDLES[name][0]}; charset=utf-8", headers=headers)
