import time

import numpy as np
from django.test import Client

from catalog import embed
from catalog.models import Category, Embedding, Item
from recommender.store.catalog import describe

PASSWORD = "a long test phrase"


class Api:
    def __init__(self, key):
        self.client = Client(headers={"Authorization": f"Bearer {key}"})

    def get(self, path, **query):
        response = self.client.get(path, query or None)
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, path, body):
        return self.client.post(path, body, content_type="application/json")

    def feed(self, user, **query):
        return self.get("/api/feed", user=user, **query)

    def send(self, user, keys, type="watch"):
        """Events two minutes apart, ending now."""
        start = time.time() - 120 * (len(keys) - 1)
        rows = [
            {"user": user, "item": key, "type": type, "timestamp": start + 120 * place}
            for place, key in enumerate(keys)
        ]
        assert self.post("/api/events", rows).json()["added"] == len(keys)


def ids(page):
    return [result["id"] for result in page["results"]]


def categories():
    return list(Category.objects.exclude(name="").values_list("name", flat=True))


def keys_in(category, count=None):
    items = Item.objects.filter(category__name=category).order_by("id")
    return list(items.values_list("key", flat=True)[:count])


def vectors_of(keys):
    pks = dict(Item.objects.values_list("key", "pk"))
    wanted = [pks[key] for key in keys]
    items = describe(wanted)
    return items.vectors[np.searchsorted(items.ids, wanted)]


def add_variations(keys, noise):
    """One new item for each key, in its category, with a perturbed copy of its vector."""
    category = dict(Item.objects.values_list("key", "category"))
    shifts = np.random.default_rng(0).normal(size=(len(keys), embed.DIMENSIONS))
    vectors = vectors_of(keys) + noise * shifts / np.sqrt(embed.DIMENSIONS)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    items = Item.objects.bulk_create(
        Item(key=f"copy-{n}", title=f"Copy {n}", category_id=category[key], needs_embedding=False)
        for n, key in enumerate(keys)
    )
    Embedding.objects.bulk_create(
        Embedding(item=item, vector=vector, model=embed.MODEL)
        for item, vector in zip(items, vectors, strict=True)
    )
    Item.objects.filter(key__startswith="copy-").update(embedded=True)
    return [item.key for item in items]
