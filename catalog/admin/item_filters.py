"""Finding items: the list's filters and its search."""

import re
from functools import lru_cache
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.postgres.search import SearchQuery
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest

from accounts import sql
from catalog.models import CatalogVersion, Embedding, Item

# The lists of categories and sources link to the items of those beyond this many.
MOST_CHOICES = 40
MOST_WORDS = 12


class ByCondition(admin.SimpleListFilter):
    conditions: dict[str, tuple[str, Q]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.conditions.items()]

    def queryset(self, request: HttpRequest, items: QuerySet[Item]) -> QuerySet[Item]:
        if (value := self.value()) is None:
            return items
        if value not in self.conditions:
            raise IncorrectLookupParameters(value)
        return items.filter(self.conditions[value][1])


class ByStatus(ByCondition):
    title = parameter_name = "status"
    conditions = {
        "served": ("Served", Q(servable=True)),
        "hidden": ("Hidden", Q(hidden=True)),
        "scheduled": ("Not started yet", Q(starts_at__gt=Now())),
        "expired": ("Expired", Q(expires_at__lte=Now())),
        "duplicate": ("Duplicate of another", Q(duplicate_of__isnull=False)),
        "waiting": ("Waiting to be embedded", Q(needs_embedding=True)),
        "failed": ("Could not be embedded", ~Q(embedding_error="")),
    }


class BySteering(ByCondition):
    title = parameter_name = "steering"
    conditions = {
        "pinned": ("Pinned", Q(pinned_slot__isnull=False)),
        "boosted": ("Boosted", Q(boost__gt=1)),
        "demoted": ("Demoted", Q(boost__lt=1)),
        "expiring": ("Will expire", Q(expires_at__gt=Now())),
    }


class ByLabels(ByCondition):
    title = parameter_name = "labels"
    conditions = {
        "automatic_category": ("Automatic category", Q(category_is_automatic=True)),
        "automatic_tags": ("Automatic tags", Q(tags_are_automatic=True)),
        "no_tags": ("No tags", Q(tags=[])),
    }


class ByLanguage(admin.SimpleListFilter):
    title, parameter_name = "language", "lang"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            (code, code or "Unknown") for code in _languages(CatalogVersion.objects.get().token)
        ]

    def queryset(self, request: HttpRequest, items: QuerySet[Item]) -> QuerySet[Item]:
        return items if self.value() is None else items.filter(language=self.value())


class ByRelated(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = field.related_model.objects.all()
        chosen = [pk for pk in self.lookup_val or () if pk.isdecimal()]
        listed = {*rows[:MOST_CHOICES], *rows.filter(pk__in=chosen)}
        return sorted(((row.pk, str(row)) for row in listed), key=lambda pair: pair[1].lower())

    def has_output(self) -> bool:
        return bool(self.lookup_choices)


FILTERS: list[Any] = [
    ByStatus,
    BySteering,
    ByLabels,
    ("category", ByRelated),
    ("source", ByRelated),
    ByLanguage,
]


def search(items: QuerySet[Item], text: str) -> QuerySet[Item]:
    """By id, or by the beginnings of words in the title, tags and description."""
    text = text.strip()
    if not text:
        return items
    words = [word.replace("'", "''") for word in re.findall(r"[^\s\\]+", text)[:MOST_WORDS]]
    prefixes = " & ".join(f"'{word}':*" for word in words)
    by_title = Q(title__icontains=text)
    [(indexed,)] = sql.rows("SELECT numnode(to_tsquery('english', %(q)s::text))", {"q": prefixes})
    if not indexed:  # only words as common as "the", which the index leaves out
        return items.filter(by_title | Q(key=text))
    query = SearchQuery(prefixes, config="english", search_type="raw")
    found = (
        Embedding.objects.filter(words=query)
        .values("item")
        .union(
            Item.objects.filter(key=text).values("pk"),
            Item.objects.filter(by_title, needs_embedding=True).values("pk"),
            all=True,
        )
    )
    return items.filter(pk__in=found)


@lru_cache(maxsize=1)
def _languages(catalog_version: object) -> list[str]:
    items = Item.objects.filter(removed=False).order_by("language")
    return list(items.values_list("language", flat=True).distinct())
