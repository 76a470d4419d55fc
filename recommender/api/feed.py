from typing import Any

from rest_framework import serializers as s

from recommender import feeds
from recommender.api import fields, shapes
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.engine.strategies import STRATEGIES
from recommender.requests import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, Cursor, Options

MAX_EXCLUDED = 10_000
CENTURY = 100 * 365 * 86_400

PARAMETERS: fields.Fields = {
    "user": fields.OPTIONAL_USER,
    "page_size": s.IntegerField(
        min_value=1,
        max_value=MAX_PAGE_SIZE,
        required=False,
        help_text=f"{DEFAULT_PAGE_SIZE}, or with a cursor that of the page before.",
    ),
    "cursor": fields.cursor(r"[0-9a-f]{24}\.[0-9]{1,6}"),
    "strategy": fields.one_of(STRATEGIES, "Left out, a running experiment's or else `adaptive`."),
    "category": fields.Several(fields.Name(), help_text="Only items in one of these."),
    "tag": fields.Several(fields.Name(), help_text="Only items with one of these."),
    "language": fields.Several(fields.Language(), help_text="Only items in one of these."),
    "max_age": s.IntegerField(
        min_value=1,
        max_value=CENTURY,
        required=False,
        help_text="Only items published in the last so many seconds.",
    ),
    "exclude": fields.Several(
        fields.Id(), MAX_EXCLUDED, help_text="Item ids to leave out. They are not dislikes."
    ),
    "hide_shorts": fields.flag("Leave out YouTube Shorts."),
    "novelty": fields.Share(
        required=False, help_text="The share of novel items, in place of the prediction."
    ),
}
OPTION_NAMES = {
    "page_size": "size",
    "category": "categories",
    "tag": "tags",
    "language": "languages",
}


class FeedItem(shapes.Item):
    kind = s.ChoiceField(["similar", "novel", "pinned"])
    reason = shapes.text("Why it is here, in words for the reader.")


class Feed(s.Serializer):
    results = FeedItem(many=True)
    next = s.CharField(allow_null=True, help_text="A URL to GET. It keeps the filters.")
    next_cursor = s.CharField(allow_null=True, help_text="The `cursor` in that URL.")
    cursor = s.CharField(help_text="This page's id, for events to quote as `page`.")
    novelty_preference = s.FloatField(help_text="The chance that the user wants something new.")
    reason = s.ChoiceField(list(feeds.ENDINGS), allow_null=True, help_text="Why no page follows.")
    detail = s.CharField(allow_null=True, help_text="The same, in words for the reader.")
    vars()["lambda"] = s.FloatField(help_text="Novel items for each similar one.")


class FeedView(Endpoint):
    tag = "feed"

    @Operation("getFeed", "Get a page of a user's feed", PARAMETERS, Feed)
    def get(self, call: Call) -> dict[str, Any]:
        """An unknown user is a new one. With no user, a server key gets a varied guest feed."""
        return _page(call)

    @Operation("postFeed", "The same, with filters in the body", PARAMETERS, Feed, only_reads=True)
    def post(self, call: Call) -> dict[str, Any]:
        """For an `exclude` list that is too long for a URL."""
        return _page(call)


def _page(call: Call) -> dict[str, Any]:
    given = call.given
    user_id = call.ensure_user() if call.user_name else None
    # Sorted, so that the same filters in another order still fit the cursor.
    asked: dict[str, Any] = {
        OPTION_NAMES.get(name, name): tuple(sorted(set(value))) if type(value) is list else value
        for name, value in given.items()
        if name not in ("user", "cursor")
    }
    if "cursor" in given:
        feed = feeds.get_page(user_id, Cursor.parse(given["cursor"]), **asked)
    else:
        feed = feeds.start_visit(user_id, Options(**asked), may_be_retry=True)
    following = str(feed.next) if feed.next else None
    # A cursor remembers the filters, so the URL stays short.
    named = {"user": given["user"]} if "user" in given else {}
    return {
        "results": [shapes.card_json(c, kind=c.kind, reason=c.reason) for c in feed.cards],
        "next": following and call.address(named | {"cursor": following}),
        "next_cursor": following,
        "cursor": str(feed.cursor),
        "lambda": float(feed.blend),
        "novelty_preference": float(feed.novelty_preference),
        "reason": feed.ending,
        "detail": feed.ending_message,
    }
