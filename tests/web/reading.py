"""Reading the site's HTML as a browser with no script would."""

import re
from html import unescape

from catalog.models import Item


def links(response):
    return re.findall(r'href="(/open/[^"]+)"', response.text)


def shown(response):
    pks = [int(pk) for pk in re.findall(r'class="card [^>]*id="item-(\d+)"', response.text)]
    items = Item.objects.in_bulk(pks)
    return [items[pk] for pk in pks]


def next_address(response):
    return unescape(re.search(r'rel="next" href="([^"]+)"', response.text)[1])


def front_page(client, **query):
    return client.get("/", query, follow=True)


def react(client, item, do):
    return client.post(f"/item/{item.pk}/react", {"do": do}, headers={"HX-Request": "true"})
