"""What a reader does to one item. Each PUT has a DELETE that undoes it."""

from typing import Any

from catalog.models import Event, Item
from recommender import discovery, feedback
from recommender.api import fields, shapes
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.lookups import catalog_for, find_item, known_to

TARGET = {"user": fields.USER, "item": fields.ITEM}
VERDICT = TARGET | {
    "verdict": fields.one_of(["like", "dislike"], "`dislike` is “not interested”.", required=True)
}
LISTING: fields.Fields = {
    "user": fields.USER,
    "page_size": fields.page_size(100, 100),
    "cursor": fields.cursor(),
}


class VerdictView(Endpoint):
    tag = "feedback"

    @Operation("setVerdict", "Like or dislike an item", VERDICT)
    def put(self, call: Call) -> None:
        """In place of any earlier verdict. `GET /api/events` lists verdicts."""
        item = find_item(known_to(call, call.find_user()), call.given["item"])
        feedback.set_verdict(call.ensure_user(), item, Event.Type[call.given["verdict"].upper()])

    @Operation("clearVerdict", "Take back a like or dislike", TARGET)
    def delete(self, call: Call) -> None:
        user_id = call.find_user()
        item = find_item(known_to(call, user_id), call.given["item"])
        if user_id:
            feedback.set_verdict(user_id, item, None)


class SavedView(Endpoint):
    tag = "feedback"

    @Operation("listSaved", "List what a user has saved", LISTING, shapes.Items)
    def get(self, call: Call) -> dict[str, Any]:
        """The latest first, without those that can no longer be served."""
        before = int(call.given.get("cursor", 0))
        cards, cursor = discovery.saved_items(call.find_user(), call.given["page_size"], before)
        return call.listing([shapes.card_json(card) for card in cards], cursor)

    @Operation("save", "Save an item for later", TARGET)
    def put(self, call: Call) -> None:
        item = find_item(catalog_for(call), call.given["item"])
        feedback.set_saved(call.ensure_user(), item, True)

    @Operation("unsave", "Take an item off the saved list", TARGET)
    def delete(self, call: Call) -> None:
        user_id = call.find_user()
        item = Item.objects.filter(key=call.given["item"]).first()
        if user_id and item:
            feedback.set_saved(user_id, item, False)
