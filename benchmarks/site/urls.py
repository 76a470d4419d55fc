"""The stock recipe and the floor, behind the same server, middleware and key as our feed."""

import numpy as np
import orjson
from django.urls import path
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct
from pyversity import diversify
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from catalog.models import Embedding, Event, Item
from recommender import cache
from semfeed.urls import urlpatterns as our_patterns


class ItemSerializer(serializers.ModelSerializer):
    category = serializers.CharField(source="category.name")

    class Meta:
        model = Item
        fields = ["key", "title", "description", "category", "tags", "url", "published_at"]


class StockFeed(APIView):
    """The 200 unseen items nearest to the mean of the last 20, and 10 of them by pyversity."""

    def get(self, request: Request) -> Response:
        events = Event.objects.filter(user__external_id=request.query_params["user"])
        recent = events.order_by("-timestamp").values_list("item__embedding__vector", flat=True)
        taste = np.mean([as_array(vector) for vector in recent[:20]], axis=0)
        nearest = list(
            Embedding.objects.filter(private=False)
            .exclude(item__in=events.values("item"))
            .annotate(distance=MaxInnerProduct("vector", HalfVector(taste)))
            .order_by("distance")
            .values_list("item", "vector", "distance")[:200]
        )
        vectors = np.array([as_array(vector) for _, vector, _ in nearest])
        scores = -np.array([distance for _, _, distance in nearest])
        picked = [nearest[row][0] for row in diversify(vectors, scores, k=10).indices]
        items = Item.objects.select_related("category").in_bulk(picked)
        return Response({"results": ItemSerializer([items[pk] for pk in picked], many=True).data})


class Floor(APIView):
    """The key check, one Redis read and 4 KB of JSON."""

    def get(self, request: Request) -> Response:
        return Response(orjson.loads(cache.client().get("floor")))  # type: ignore[arg-type]


def as_array(vector: list[float]) -> np.ndarray:
    return np.asarray(vector, np.float32)


urlpatterns = [path("stock", StockFeed.as_view()), path("floor", Floor.as_view()), *our_patterns]
