"""Admin lists that open as fast on millions of rows as on a few."""

from functools import cached_property
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGES_AHEAD = 20


class AtLeast(int):
    """A count that was cut short, and says so wherever a template prints it."""

    def __str__(self) -> str:
        return f"{int(self):,}+"


class BoundedPaginator(Paginator):
    """Looks no further than some pages past the one that is open."""

    def __init__(self, rows: QuerySet[Any], per_page: int, page: int) -> None:
        super().__init__(rows, per_page)
        self._ids, self._start = rows.values_list("pk", flat=True), per_page * (page - 1)
        self._reach = self._start + per_page * PAGES_AHEAD

    @cached_property
    def ids_ahead(self) -> list[int]:
        return list(self._ids[self._start : self._reach + 1])

    @cached_property
    def count(self) -> int:
        if not self.ids_ahead:
            return self._ids[: self._start].count()
        found = self._start + len(self.ids_ahead)
        return AtLeast(self._reach) if found > self._reach else found


class SearchedOnce(ChangeList):
    """Shows the rows whose ids the count has found, where Django would search for them again."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        if not self.show_all and (self.multi_page or self.page_num == 1):
            ids = cast(BoundedPaginator, self.paginator).ids_ahead[: self.list_per_page]
            rows = self.apply_select_related(self.root_queryset).filter(pk__in=ids)
            self.result_list = rows.order_by(*self.queryset.query.order_by)


class BigListAdmin(admin.ModelAdmin):
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return SearchedOnce

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> Paginator:
        page = request.GET.get("p", "")
        number = int(page[:12]) if page.isdecimal() else 1
        return BoundedPaginator(queryset, per_page, max(number, 1))
