"""Ways into the catalog other than the feed."""

from typing import Any

from rest_framework import serializers as s

from catalog.models import Source
from recommender import discovery
from recommender.api import fields, shapes
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.lookups import find_item, known_to, require_embedded
from recommender.requests import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from recommender.store.state import load_state

PAGE_SIZE = fields.page_size(DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
SIMILAR: fields.Fields = {"item": fields.ITEM, "user": fields.OPTIONAL_USER, "page_size": PAGE_SIZE}
SEARCH: fields.Fields = {
    "q": s.CharField(max_length=200, help_text='Words, "a phrase", `or`, and -unwanted.'),
    "user": fields.OPTIONAL_USER,
    "page_size": PAGE_SIZE,
    "cursor": fields.cursor(),
}


class CategorySize(s.Serializer):
    name = s.CharField()
    items = s.IntegerField(help_text="How many can be served.")


class SimilarView(Endpoint):
    tag = "items"

    @Operation("similarItems", "Find more like an item", SIMILAR, shapes.Items)
    def get(self, call: Call) -> dict[str, Any]:
        """Nearest first. With a user, their mutes hold and what they have seen is left out."""
        user_id = call.find_user_if_named()
        item = find_item(known_to(call, user_id), call.given["item"])
        require_embedded([item])
        cards = discovery.similar_items(item, user_id, call.given["page_size"])
        return call.listing([shapes.card_json(card) for card in cards])


class SearchView(Endpoint):
    tag = "items"

    @Operation("searchItems", "Search the catalog's text", SEARCH, shapes.Items)
    def get(self, call: Call) -> dict[str, Any]:
        """Best first. With a user, their mutes and languages hold."""
        size, skip = call.given["page_size"], int(call.given.get("cursor", 0))
        cards = discovery.search_items(call.given["q"], call.find_user_if_named(), size + 1, skip)
        results = [shapes.card_json(card) for card in cards[:size]]
        return call.listing(results, skip + size if len(cards) > size else None)


class CategoriesView(Endpoint):
    tag = "items"

    @Operation(
        "listCategories", "List categories", gives=shapes.listing("Categories", CategorySize)
    )
    def get(self, call: Call) -> dict[str, Any]:
        """All that have an item to serve, by name."""
        topics = discovery.topics(load_state(None).catalog_version)
        return call.listing([{"name": topic.name, "items": topic.size} for topic in topics])


class SourcesView(Endpoint):
    tag = "items"

    @Operation("listSources", "List sources", gives=shapes.listing("Sources", shapes.Source))
    def get(self, call: Call) -> dict[str, Any]:
        """All of them, by title. Addresses are left out, since some hold a secret."""
        return call.listing(list(Source.objects.order_by("title", "pk").values("id", "title")))
