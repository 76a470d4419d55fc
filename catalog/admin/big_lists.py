"""Admin lists that open as fast on millions of rows as on a few."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest

PAGES_AHEAD = 20


class AtLeast(int):
    """A count that was cut short, and says so wherever a template prints it."""

    def __str__(self) -> str:
        return f"{int(self):,}+"


class BoundedPaginator(Paginator):
    """Counts no further than some pages past the one that is open."""

    def __init__(self, rows: Any, per_page: int, page: int) -> None:
        super().__init__(rows, per_page)
        self._rows, self._reach = rows, per_page * (page - 1 + PAGES_AHEAD)

    @cached_property
    def count(self) -> int:
        found = self._rows.order_by().values("pk")[: self._reach + 1].count()
        return AtLeast(self._reach) if found > self._reach else found


class BigListAdmin(admin.ModelAdmin):
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> Paginator:
        page = request.GET.get("p", "")
        number = int(page) if page.isdecimal() and len(page) < 9 else 1
        return BoundedPaginator(queryset, per_page, max(number, 1))


class ReadOnly:
    """For a ModelAdmin whose rows only the site itself writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
