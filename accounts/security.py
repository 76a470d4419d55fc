"""Headers that limit what a page may load."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]
YOUTUBE_PLAYER = "https://www.youtube-nocookie.com"
POLICY = "; ".join(
    [
        "default-src 'self'",
        "img-src 'self' http: https:",  # an item's picture and its audio or video may be anywhere
        "media-src http: https:",
        f"frame-src {YOUTUBE_PLAYER}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware
