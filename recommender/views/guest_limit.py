"""Guests need no password, so only a rate keeps a loop from making them for ever."""

from ipaddress import IPv6Address, ip_address, ip_network

from allauth.account.adapter import get_adapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from recommender import cache

WINDOW_SECONDS = 3600
REFUSAL = """\
Too many new visitors have come from your network address: the limit is {limit:,} an hour.
This action was not saved. Go back and try it again later, or sign in.
"""


def count_new_guest(request: HttpRequest) -> None:
    """Ends the request with a 429 if its address has made too many. Without Redis, none has."""
    limit = settings.GUESTS_AN_HOUR
    if not limit or not (network := _public_network(request)):
        return
    counter = f"rate:guests:{network}"
    together = cache.client().pipeline()
    together.set(counter, 0, ex=WINDOW_SECONDS, nx=True)
    together.incr(counter)
    together.ttl(counter)
    _, count, wait = cache.ask(together.execute) or (None, 0, 0)
    if count > limit:
        headers = {"Content-Type": "text/plain; charset=utf-8", "Retry-After": wait}
        refusal = HttpResponse(REFUSAL.format(limit=limit), status=429, headers=headers)
        raise ImmediateHttpResponse(refusal)


def _public_network(request: HttpRequest) -> str | None:
    """None for a private address, which may be a proxy that stands for every reader."""
    address = ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if not address.is_global:
        return None
    # One subscriber holds a whole IPv6 /64.
    return str(ip_network((address, 64 if address.version == 6 else 32), strict=False))
