from datetime import datetime
from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from catalog import ingest
from catalog.admin.source_lists import upload_list
from catalog.models import Item, Source
from catalog.sources import subscribing
from catalog.sources.forms import SourceForm


class HealthFilter(admin.SimpleListFilter):
    title = "last poll"
    parameter_name = "health"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("failing", "Failed"), ("working", "Worked")]

    def queryset(self, request: HttpRequest, sources: QuerySet[Source]) -> QuerySet[Source]:
        if self.value() == "failing":
            return sources.exclude(last_error="")
        if self.value() == "working":
            return sources.filter(last_error="", last_success_at__isnull=False)
        return sources


@admin.register(Source)
class SourceAdmin(admin.ModelAdmin):
    form = SourceForm
    list_display = ["__str__", "category", "item_count", "last_success", "last_error", "next_poll"]
    list_filter = [HealthFilter, "active", ("category", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["category"]
    search_fields = ["title", "url"]
    ordering = ["title", "id"]
    autocomplete_fields = ["category"]
    actions = ["fetch_now", "export", "hide_items"]
    fields = ["url", "title", "category", "poll_minutes", "active"]
    readonly_fields = [
        *("item_count", "last_success", "last_error", "last_error_at", "failures", "next_poll")
    ]

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> list[Any]:
        return [*self.fields, *(self.readonly_fields if obj else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        items = Item.objects.filter(source=OuterRef("pk"), removed=False).values("source")
        count = Subquery(items.annotate(count=Count("*")).values("count"))
        return super().get_queryset(request).annotate(item_total=count)

    @admin.display(description="items")
    def item_count(self, source: Any) -> str:
        items = reverse("admin:catalog_item_changelist", query={"source__id__exact": source.pk})
        return format_html('<a href="{}">{}</a>', items, f"{source.item_total or 0:,}")

    @admin.display(ordering="last_success_at")
    def last_success(self, source: Source) -> str:
        return _when(source.last_success_at) if source.last_success_at else "never"

    @admin.display(ordering="next_poll_at")
    def next_poll(self, source: Source) -> str:
        if not source.active:
            return "stopped"
        return _when(source.next_poll_at) if source.next_poll_at > timezone.now() else "now"

    def save_model(self, request: HttpRequest, obj: Source, form: Any, change: bool) -> None:
        """Saves only what was edited, since a worker may have polled in the meantime."""
        obj.save(update_fields=form.changed_data if change else None)
        saved = Source.objects.filter(pk=obj.pk)
        if "url" in form.changed_data:
            saved.update(etag="", last_modified="", claimed_until=None)
        if {"url", "active", "poll_minutes"}.intersection(form.changed_data):
            saved.update(next_poll_at=timezone.now())
        if "category" in form.changed_data:
            subscribing.pass_category_on(obj, form.initial.get("category"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        lines = [
            f"{source}. Its items ({source.item_total or 0:,}) stay in the catalog and in readers' "
            "histories. To stop serving them, first choose “Hide the items of selected sources”."
            for source in objs
        ]
        return lines, {"sources": len(lines)}, set(), []

    @admin.action(description="Fetch selected sources now", permissions=["change"])
    def fetch_now(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        count = subscribing.fetch_soon(sources)
        self.message_user(request, f"Being fetched: {count:,}. Reload in a few seconds.")

    @admin.action(description="Export selected sources as OPML", permissions=["view"])
    def export(self, request: HttpRequest, sources: QuerySet[Source]) -> HttpResponse:
        headers = {"Content-Disposition": 'attachment; filename="sources.opml"'}
        opml = subscribing.export_opml(sources)
        return HttpResponse(opml, "text/x-opml; charset=utf-8", headers=headers)

    @admin.action(description="Hide the items of selected sources", permissions=["change_items"])
    def hide_items(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        hidden = ingest.edit_items(Item.objects.filter(source__in=sources), hidden=True)
        self.message_user(request, f"Hidden: {hidden:,}.")

    def has_change_items_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.get_model_admin(Item).has_change_permission(request)

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("upload/", guard(partial(upload_list, self)), name="upload_sources"),
            path("export/", guard(self.export_view), name="export_sources"),
            path("<int:pk>/fetch/", guard(require_POST(self.fetch_view)), name="fetch_source"),
            *super().get_urls(),
        ]

    def fetch_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        self.fetch_now(request, Source.objects.filter(pk=pk))
        return redirect("admin:catalog_source_change", pk)

    def export_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.export(request, Source.objects.all())


def _when(time: datetime) -> str:
    exact = f"{time:%Y-%m-%d %H:%M:%S} UTC"
    return format_html('<span title="{}">{}</span>', exact, naturaltime(time))
