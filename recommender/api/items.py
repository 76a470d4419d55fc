from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import HasServerKey
from catalog import ingest
from catalog.formats.items import parse_items
from catalog.models import Item
from catalog.outcome import Outcome
from recommender.api.wire import counts_response, rows_of


class ItemsView(APIView):
    permission_classes = [HasServerKey]

    def post(self, request: Request) -> Response:
        outcome = Outcome()
        ingest.upsert_items(parse_items(rows_of(request)), outcome)
        return counts_response(outcome)


class ItemView(APIView):
    permission_classes = [HasServerKey]

    def delete(self, request: Request, key: str) -> Response:
        if "\0" in key or not ingest.remove_items(Item.objects.filter(key=key)):
            raise NotFound(f"No item has the id {key!r}.")
        return Response(status=204)
