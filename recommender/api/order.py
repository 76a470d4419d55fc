from typing import Any

import celery.exceptions
import kombu.exceptions
import numpy as np
import redis
from celery import current_app
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from catalog.embed import MAX_CHARACTERS
from catalog.models import Item
from recommender.api import fields
from recommender.api.calls import Call
from recommender.api.endpoint import Endpoint, Operation
from recommender.api.errors import NotEmbedded, Unavailable
from recommender.separation import MAX_TEXTS, separate
from recommender.store.catalog import describe

ENCODER_SECONDS = 30
BODY = {
    "ids": fields.Several(fields.Id(), MAX_TEXTS, help_text="Items of the catalog."),
    "texts": fields.Several(s.CharField(), MAX_TEXTS),
}


class Order(s.Serializer):
    order = s.ListField(child=s.IntegerField(), help_text="Places in the list that was sent.")
    total_distance = s.FloatField(help_text="The sum of cosine distances between neighbours.")


class OrderView(Endpoint):
    tag = "ordering"

    @Operation(
        "order",
        "Put unlike things side by side",
        BODY,
        Order,
        callers="keys",
        only_reads=True,
        exactly_one=("ids", "texts"),
    )
    def post(self, call: Call) -> dict[str, Any]:
        """Send either `ids` or `texts`."""
        if texts := call.given.get("texts"):
            order, total = _order_texts(texts)
        else:
            order, total = _order_items(call.given.get("ids", []))
        return {"order": order, "total_distance": total}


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
            "recommender.indexing.tasks.order_texts",
            [[text[:MAX_CHARACTERS] for text in texts]],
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
