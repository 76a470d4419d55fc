from typing import Any

from rest_framework import serializers as s
from rest_framework.response import Response

from catalog import ingest
from catalog.formats.items import MAX_DESCRIPTION, MAX_TITLE, parse_items
from catalog.models import Item
from catalog.outcome import Outcome
from recommender.api import fields, shapes
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.lookups import catalog_for, find_item
from recommender.api.wire import counts_response

MAX_IDS = 1000
STATUSES = ["ready", "waiting", "failed", "hidden", "off_schedule", "duplicate"]
COLUMNS = ("title", "description", "tags", "url", "thumbnail", "published_at", "language")
MORE_COLUMNS = ("is_short", "media_url", "media_type")

LISTING: fields.Fields = {
    "id": fields.Several(fields.Id(), MAX_IDS, help_text="Only these. Any id is safe here."),
    "page_size": fields.page_size(100, 100),
    "cursor": fields.cursor(),
}
REMOVING = {"id": fields.Several(fields.Id(), MAX_IDS, required=True, min_length=1)}


class NewItem(s.Serializer):
    id = fields.Id(required=False, help_text="If left out, made from the URL or the text.")
    title = s.CharField(max_length=MAX_TITLE)
    description = shapes.text(required=False, max_length=MAX_DESCRIPTION)
    category = fields.Name(required=False, allow_blank=True)
    tags = s.ListField(child=s.CharField(), required=False)
    url = shapes.text("http or https.", required=False)
    thumbnail = shapes.text("http or https.", required=False)
    published_at = s.DateTimeField(required=False, allow_null=True)
    language = shapes.text("Such as en. Guessed from the text if left out.", required=False)
    is_short = fields.flag("Whether `hide_shorts` leaves it out.")
    media_url = shapes.text("Audio or video to play.", required=False)
    media_type = shapes.text("Such as audio/mpeg.", required=False)


class StoredItem(shapes.Item):
    media_url = shapes.text("Audio or video to play.")
    media_type = shapes.text()
    status = s.ChoiceField(STATUSES, help_text="Only a `ready` item is served.")


class ItemsView(Endpoint):
    tag = "items"

    @Operation("listItems", "List the catalog", LISTING, shapes.listing("Catalog", StoredItem))
    def get(self, call: Call) -> dict[str, Any]:
        """In the order of arrival. Only a server key sees hidden and scheduled items."""
        items = catalog_for(call).filter(pk__gt=call.given.get("cursor", 0)).order_by("pk")
        if "id" in call.given:
            items = items.filter(key__in=call.given["id"])
        size = call.given["page_size"]
        found = list(items.select_related("category", "source")[: size + 1])
        cursor = found[size - 1].pk if len(found) > size else None
        return call.listing([_item_json(item) for item in found[:size]], cursor)

    @Operation(
        "upsertItems", "Add or update items", gives=shapes.Counts, rows=NewItem, callers="keys"
    )
    def post(self, call: Call) -> Response:
        """By `id`. A field that a row leaves out keeps its value. A bad row is skipped.

        A new item is served once a worker has embedded it.
        """
        outcome = Outcome()
        ingest.upsert_items(parse_items(call.rows), outcome)
        return counts_response(outcome)

    @Operation("deleteItems", "Delete items", REMOVING, shapes.Deleted, callers="keys")
    def delete(self, call: Call) -> dict[str, int]:
        """They are never served again, and stay in histories. Unknown ids are passed over."""
        return {"deleted": ingest.remove_items(catalog_for(call).filter(key__in=call.given["id"]))}


class ItemView(Endpoint):
    tag = "items"

    @Operation("getItem", "Read one item", gives=StoredItem)
    def get(self, call: Call, id: str) -> dict[str, Any]:
        """Percent-encode the id. Clients rewrite `.` and `..` in a path; `?id=` takes those."""
        return _item_json(find_item(catalog_for(call).select_related("category", "source"), id))

    @Operation("deleteItem", "Delete one item", callers="keys")
    def delete(self, call: Call, id: str) -> None:
        """It is never served again, and stays in histories."""
        item = find_item(Item.objects.exclude(title=""), id)
        ingest.remove_items(Item.objects.filter(pk=item.pk))


def _item_json(item: Item) -> dict[str, Any]:
    return {
        "id": item.key,
        **{name: getattr(item, name) for name in COLUMNS + MORE_COLUMNS},
        "category": item.category.name,
        "source": {"id": item.source.pk, "title": item.source.title} if item.source else None,
        "status": _status(item),
    }


def _status(item: Item) -> str:
    obstacles = {
        "hidden": item.hidden,
        "off_schedule": item.off_schedule,
        "duplicate": item.serializable_value("duplicate_of"),
        "failed": not item.embedded and item.embedding_error,
        "waiting": not item.embedded,
    }
    return next((status for status, holds in obstacles.items() if holds), "ready")
