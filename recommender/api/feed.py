from typing import Any
from urllib.parse import urlencode

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api_users import ensure_api_users, find_api_user
from recommender import feeds
from recommender.api.parameters import USER, checked, owner_id
from recommender.engine.strategies import STRATEGIES
from recommender.requests import MAX_PAGE_SIZE, Cursor, Options

PARAMETERS: dict[str, serializers.Field] = {
    "user": USER,
    "page_size": serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE),
    "cursor": serializers.CharField(),
    "category": serializers.CharField(max_length=200),
    "strategy": serializers.ChoiceField(
        list(STRATEGIES), error_messages={"invalid_choice": f"Use one of {', '.join(STRATEGIES)}."}
    ),
}
OPTION_NAMES = {"page_size": "size", "strategy": "strategy"}
RESULT_FIELDS = [
    *("id", "title", "description", "category", "tags", "url", "thumbnail", "published_at"),
    *("kind", "reason"),
]


class FeedView(APIView):
    def get(self, request: Request) -> Response:
        given = checked(request, PARAMETERS)
        user_id = owner_id(request, given.get("user")) or _api_user(given.get("user"))
        asked = {option: given[name] for name, option in OPTION_NAMES.items() if name in given}
        if "category" in given:
            asked["categories"] = (given["category"],)
        if "cursor" in given:
            feed = feeds.get_page(user_id, Cursor.parse(given["cursor"]), **asked)
        else:
            feed = feeds.start_visit(user_id, Options(**asked), may_be_retry=True)
        body = {
            "results": [
                {name: getattr(card, name) for name in RESULT_FIELDS} for card in feed.cards
            ],
            "next": _address(request, given, feed.next) if feed.next else None,
            "cursor": str(feed.cursor),
            "lambda": feed.blend,
            "novelty_preference": feed.novelty_preference,
            "reason": feed.ending,
            "detail": feed.ending_message,
        }
        return Response(body, headers={"Cache-Control": "private, no-store"})


def _api_user(external_id: str | None) -> int | None:
    if external_id is None:
        return None
    return find_api_user(external_id) or ensure_api_users([external_id])[external_id]


def _address(request: Request, given: dict[str, Any], cursor: Cursor) -> str:
    query = urlencode({**given, "cursor": cursor})
    return f"{request.scheme}://{request.get_host()}{request.path}?{query}"
