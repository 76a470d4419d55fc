"""Finding categories by name, and merging them."""

from collections.abc import Collection

from django.db import transaction

from accounts import sql
from catalog.models import Category, CategoryAlias


def find_categories(names: Collection[str]) -> dict[str, int]:
    """The id for each name that a category has or once had, in any letter case."""
    found = sql.rows(
        """SELECT given, coalesce(
               (SELECT id FROM catalog_category WHERE lower(name) = lower(given)),
               (SELECT category_id FROM catalog_categoryalias WHERE lower(name) = lower(given)))
           FROM unnest(%(names)b::text[]) given""",
        {"names": list(names)},
    )
    return {name: pk for name, pk in found if pk}


def ensure_categories(names: Collection[str]) -> dict[str, int]:
    """The id for each name, with a new category for each that is unknown."""
    found = find_categories(names)
    if unknown := sorted(set(names) - found.keys()):
        sql.rows(
            """INSERT INTO catalog_category (name) SELECT unnest(%(names)b::text[])
               ON CONFLICT DO NOTHING""",
            {"names": unknown},
        )
        found |= find_categories(unknown)
    return found


def keep_name(name: str, category: Category) -> None:
    """Let a name that is going out of use lead to this category."""
    if name:
        CategoryAlias.objects.filter(name__iexact=name).delete()
        CategoryAlias.objects.create(name=name, category=category)


@transaction.atomic
def merge_categories(merged: Collection[Category], target: Category) -> None:
    """Move all that points to these categories to the target, and delete them."""
    others = [category for category in merged if category != target]
    ids = [category.pk for category in others]
    # Locked first, so that no item joins one of them between the move and the deletion.
    list(Category.objects.filter(pk__in=ids).order_by("pk").select_for_update())
    for relation in Category._meta.get_fields(include_hidden=True):
        if relation.one_to_many:
            column = relation.remote_field.name  # type: ignore[union-attr]
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            rows.filter(**{f"{column}__in": ids}).update(**{column: target})
    for column in ("interests", "muted_categories"):
        sql.rows(
            f"""UPDATE accounts_preferences SET {column} = ARRAY(
                    SELECT DISTINCT
                        CASE WHEN id = ANY(%(ids)s::int8[]) THEN %(to)s::int8 ELSE id END
                    FROM unnest({column}) id ORDER BY 1)
                WHERE {column} && %(ids)s::int8[]""",
            {"ids": sql.array(ids), "to": target.pk},
        )
    Category.objects.filter(pk__in=ids).delete()
    for category in others:
        keep_name(category.name, target)
