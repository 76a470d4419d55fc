from typing import Any

import celery.exceptions
import kombu.exceptions
import numpy as np
import redis
from celery import current_app
from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import HasServerKey
from catalog.embed import MAX_CHARACTERS
from catalog.models import Item
from recommender.api.errors import Unavailable
from recommender.separation import MAX_TEXTS, separate
from recommender.store.catalog import describe

ENCODER_SECONDS = 30


class NotEmbedded(APIException):
    status_code = 409
    default_code = "not_embedded"


class Body(serializers.Serializer):
    ids = serializers.ListField(child=serializers.CharField(), required=False)
    texts = serializers.ListField(child=serializers.CharField(), required=False)

    def to_internal_value(self, data: Any) -> Any:
        given = [data[name] for name in self.fields if name in data] if type(data) is dict else []
        if len(given) != 1:
            raise ValidationError({"body": 'Send either {"ids": [...]} or {"texts": [...]}.'})
        if isinstance(given[0], list) and len(given[0]) > MAX_TEXTS:
            raise ValidationError({"body": f"Up to {MAX_TEXTS:,} can be ordered at once."})
        return super().to_internal_value(data)


class OrderView(APIView):
    permission_classes = [HasServerKey]

    def post(self, request: Request) -> Response:
        body = Body(data=request.data)
        body.is_valid(raise_exception=True)
        if texts := body.validated_data.get("texts"):
            order, total = _order_texts(texts)
        else:
            order, total = _order_items(body.validated_data.get("ids", []))
        return Response({"order": order, "total_distance": total})


def _order_items(keys: list[str]) -> tuple[list[int], float]:
    known = dict(Item.objects.filter(key__in=keys).values_list("key", "pk"))
    if unknown := [key for key in keys if key not in known]:
        raise ValidationError({"ids": f"No item has the id {unknown[0]!r}."})
    ids = [known[key] for key in keys]
    items = describe(ids)
    if not (embedded := np.isin(ids, items.ids)).all():
        raise NotEmbedded(f"{keys[embedded.argmin()]!r} is not embedded yet. Try again shortly.")
    return separate(items.vectors[np.searchsorted(items.ids, ids)])


def _order_texts(texts: list[str]) -> tuple[list[int], float]:
    """The encoder lives in a worker, so this is the one call that waits for one."""
    try:
        result = current_app.send_task(
            "recommender.tasks.order_texts",
            [[text[:MAX_CHARACTERS] for text in texts]],
            queue="encoder",
            expires=ENCODER_SECONDS,
            retry=False,
        )
        return result.get(timeout=ENCODER_SECONDS)
    except (
        celery.exceptions.CeleryError,
        kombu.exceptions.KombuError,
        redis.RedisError,
        RuntimeError,
    ):
        raise Unavailable("The encoder is not answering. Try again shortly.") from None
