"""What calls answer with. These only describe: views build plain dicts, which is far faster."""

from typing import Any

from rest_framework import serializers as s

from recommender.store.cards import Card


def text(help_text: str | None = None, **options: Any) -> s.CharField:
    return s.CharField(allow_blank=True, help_text=help_text, **options)


def listing(name: str, row: type[s.Serializer]) -> type[s.Serializer]:
    following = s.CharField(allow_null=True, help_text="The URL of the next page.")
    return type(name, (s.Serializer,), {"results": row(many=True), "next": following})


class Error(s.Serializer):
    code = s.CharField(help_text="For programs, such as `invalid` or `not_found`.")
    detail = s.CharField(help_text="For people: the cause, and where it is.")


class RowNote(s.Serializer):
    row = s.IntegerField(help_text="Its place in the list, from 0.")
    message = s.CharField()


class Counts(s.Serializer):
    added = s.IntegerField()
    updated = s.IntegerField()
    unchanged = s.IntegerField(help_text="Rows that were stored already.")
    skipped = s.IntegerField()
    errors = RowNote(many=True, help_text="Why each was skipped.")  # type: ignore[assignment]
    warnings = RowNote(many=True, help_text="About rows that were kept.")


class Deleted(s.Serializer):
    deleted = s.IntegerField()


class Source(s.Serializer):
    id = s.IntegerField()
    title = text()


class Item(s.Serializer):
    id = s.CharField()
    title = s.CharField()
    description = text()
    category = text()
    tags = s.ListField(child=s.CharField())
    url = text()
    thumbnail = text()
    published_at = s.DateTimeField(allow_null=True)
    language = text("Empty if unknown.")
    is_short = s.BooleanField()
    source = Source(allow_null=True, help_text="The feed that it came from.")  # type: ignore[assignment]


Items = listing("Items", Item)


def card_json(card: Card, **more: Any) -> dict[str, Any]:
    """An `Item`."""
    return {
        "id": card.id,
        "title": card.title,
        "description": card.description,
        "category": card.category,
        "tags": card.tags,
        "url": card.url,
        "thumbnail": card.thumbnail,
        "published_at": card.published_at,
        "language": card.language,
        "is_short": card.is_short,
        "source": {"id": card.source_id, "title": card.source} if card.source_id else None,
        **more,
    }
