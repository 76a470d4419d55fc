"""Readers' histories, for those who hold the permission to view events."""

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import User
from catalog.admin.big_lists import BigListAdmin
from catalog.admin.read_only import ReadOnly
from catalog.models import Event, Item


def users_named(name: str) -> QuerySet[User]:
    """By email, by API id, or as the admin prints a guest. A prefix picks one of the first two."""
    name = name.strip()
    named = Q(email=name.removeprefix("account:").lower())
    named |= Q(external_id__in={name, name.removeprefix("api:")})
    if (number := name.removeprefix("guest ")) != name and number.isdecimal():
        named |= Q(pk=number[:19], email=None, external_id=None)
    return User.objects.filter(named)


@admin.register(Event)
class EventAdmin(ReadOnly, BigListAdmin):
    list_display = fields = ("timestamp", "user", "type", "public_item")
    list_filter = ["type"]
    list_select_related = ()
    search_fields = ["user__email"]
    search_help_text = "A user's email or API id, or an item's id."
    ordering = ["-timestamp"]
    sortable_by = ["timestamp"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        # A join would be made for every row that a sort goes through, and not for one page.
        return super().get_queryset(request).prefetch_related("user", "item")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Event], search_term: str
    ) -> tuple[QuerySet[Event], bool]:
        if not (text := search_term.strip()):
            return queryset, False
        users, items = list(users_named(text)), list(Item.objects.filter(key=text))
        return queryset.filter(Q(user__in=users) | Q(item__in=items)), False

    @admin.display(description="Item")
    def public_item(self, event: Event) -> str:
        if event.item.owner_id:
            return "(private)"
        return event.item.title or "(not in the catalog yet)"
