from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from catalog import ingest
from catalog.models import Category, Event, Item
from catalog.sample import remove_sample, sample_items


class ItemForm(forms.ModelForm):
    class Meta:
        widgets = {
            name: forms.TextInput({"size": 80}) for name in ("title", "tags", "url", "thumbnail")
        }
        help_texts = {"tags": "Separate tags with |."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "tags" in self.fields:
            self.fields["tags"].delimiter = "|"  # type: ignore[attr-defined]
            self.fields["tags"].show_hidden_initial = False

    def clean_key(self) -> str:
        key: str = self.cleaned_data["key"]
        if Item.objects.filter(key=key, removed=True).exists():
            raise forms.ValidationError("A deleted item has this id. Import it to bring it back.")
        return key


@admin.register(Item)
class ItemAdmin(admin.ModelAdmin):
    form = ItemForm
    list_display = ["title", "category", "status", "popularity", "published_at"]
    list_filter = ["hidden", "needs_embedding", "category"]
    list_select_related = ["category"]
    search_fields = ["title", "key__exact"]
    ordering = ["-id"]
    show_full_result_count = False
    autocomplete_fields = ["category"]
    actions = ["hide", "show"]
    fields = [
        *("key", "title", "description", "category", "tags", "url", "thumbnail", "published_at"),
        *("hidden", "status", "popularity", "incongruity"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        return super().get_queryset(request).filter(removed=False)

    def get_readonly_fields(self, request: HttpRequest, obj: Item | None = None) -> list[str]:
        return ["status", "popularity", "incongruity", *(["key"] if obj else [])]

    @admin.display
    def status(self, item: Item) -> str:
        if item.hidden:
            return "hidden"
        if item.embedding_error:
            return f"could not be embedded: {item.embedding_error}"
        return "served" if item.embedded else "waiting to be embedded"

    def save_model(self, request: HttpRequest, obj: Item, form: Any, change: bool) -> None:
        ingest.save_item(obj, form.changed_data)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Deleting keeps readers' events, so nothing else goes with an item."""
        return [str(item) for item in objs], {"items": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Item) -> None:
        ingest.remove_items(Item.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Item]) -> None:
        ingest.remove_items(queryset)

    @admin.action(description="Hide selected items", permissions=["change"])
    def hide(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.message_user(request, f"Hidden: {ingest.edit_items(items, hidden=True):,}.")

    @admin.action(description="Show selected items again", permissions=["change"])
    def show(self, request: HttpRequest, items: QuerySet[Item]) -> None:
        self.message_user(request, f"Shown again: {ingest.edit_items(items, hidden=False):,}.")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        can_remove = self.has_delete_permission(request) and sample_items().exists()
        return super().changelist_view(request, {"can_remove_sample": can_remove})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.remove_sample_view))
        return [path("remove-sample/", view, name="remove_sample"), *super().get_urls()]

    def remove_sample_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        self.message_user(request, f"Removed {remove_sample():,} sample items.")
        return redirect("admin:catalog_item_changelist")


@admin.register(Category)
class CategoryAdmin(admin.ModelAdmin):
    list_display = ["__str__", "served_items"]
    search_fields = ["name"]
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        served = Count("items", filter=Q(items__servable=True))
        return super().get_queryset(request).annotate(served=served)

    @admin.display(ordering="served")
    def served_items(self, category: Any) -> int:
        return category.served


@admin.register(Event)
class EventAdmin(admin.ModelAdmin):
    list_display = ["timestamp", "user", "type", "item"]
    list_filter = ["type"]
    list_select_related = ["user", "item"]
    search_fields = ["user__email__exact", "user__external_id__exact", "item__key__exact"]
    search_help_text = "A user's email or API id, or an item's id."
    ordering = ["-timestamp"]
    show_full_result_count = False
    raw_id_fields = ["user", "item"]
