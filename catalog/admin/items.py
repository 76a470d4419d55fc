from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog import ingest
from catalog.admin import item_actions, item_filters
from catalog.admin.big_lists import BigListAdmin
from catalog.models import Item
from catalog.sample import remove_sample

NAMED_BEFORE_DELETING = 100


class ItemForm(item_actions.SteeringForm):
    class Meta(item_actions.SteeringForm.Meta):
        widgets = item_actions.SteeringForm.Meta.widgets | {
            name: forms.TextInput({"size": 80})
            for name in ("title", "tags", "url", "thumbnail", "media_url")
        }
        help_texts = {"tags": "Separate tags with |."}
        field_classes = dict.fromkeys(("starts_at", "expires_at"), forms.DateTimeField)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "tags" in self.fields:
            self.fields["tags"].delimiter = "|"  # type: ignore[attr-defined]
            self.fields["tags"].show_hidden_initial = False
            self.fields["boost"].required = False

    def clean_boost(self) -> float:
        boost: float | None = self.cleaned_data["boost"]
        return 1 if boost is None else boost

    def clean_key(self) -> str:
        key: str = self.cleaned_data["key"]
        if taken := Item.objects.filter(key=key).first():
            raise forms.ValidationError(
                "A deleted item has this id. Import it to bring it back."
                if taken.removed
                else "Another item has this id."
            )
        return key


@admin.register(Item)
class ItemAdmin(BigListAdmin):
    form = ItemForm
    list_display = ["title", "category", "status", "steering", "popularity", "published_at"]
    list_filter = item_filters.FILTERS
    list_select_related = ["category"]
    search_fields = ["title"]
    search_help_text = "An item's id, or words from its title, tags or description."
    ordering = ["-id"]
    sortable_by = ["title", "popularity", "published_at"]
    actions = item_actions.ACTIONS
    fieldsets = [
        (None, {"fields": ["key", "title", "description", "category", "tags", "url", "thumbnail"]}),
        ("Steering", {"fields": ["hidden", "boost", "pinned_slot", "starts_at", "expires_at"]}),
        (
            "Details",
            {"fields": ["published_at", "language", "media_url", "media_type", "is_short"]},
        ),
        (
            "What the site knows",
            {
                "fields": [
                    "status",
                    "source",
                    "automatic",
                    "duplicate_of",
                    "popularity",
                    "incongruity",
                ]
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        return super().get_queryset(request).filter(removed=False)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Item], search_term: str
    ) -> tuple[QuerySet[Item], bool]:
        return item_filters.search(queryset, search_term), False

    def get_fieldsets(self, request: HttpRequest, obj: Item | None = None) -> Any:
        return self.fieldsets if obj else self.fieldsets[:-1]

    def get_readonly_fields(self, request: HttpRequest, obj: Item | None = None) -> list[str]:
        return ["key", *self.fieldsets[-1][1]["fields"]] if obj else []

    @admin.display
    def status(self, item: Item) -> str:
        now = timezone.now()
        causes = {
            "hidden": item.hidden,
            "expired": item.expires_at and item.expires_at <= now,
            "not started yet": item.starts_at and item.starts_at > now,
            "duplicate": item.duplicate_of_id,
            f"could not be embedded: {item.embedding_error}": item.embedding_error,
            "waiting to be embedded": not item.embedded,
        }
        return next((cause for cause, holds in causes.items() if holds), "served")

    @admin.display
    def steering(self, item: Item) -> str:
        notes = [
            item.pinned_slot and f"pinned to slot {item.pinned_slot}",
            item.boost != 1 and f"boost ×{item.boost:g}",
            item.starts_at and f"from {item.starts_at:%Y-%m-%d %H:%M}",
            item.expires_at and f"until {item.expires_at:%Y-%m-%d %H:%M}",
        ]
        return ", ".join(note for note in notes if note)

    @admin.display(description="Labelled automatically")
    def automatic(self, item: Item) -> str:
        labels = {"category": item.category_is_automatic, "tags": item.tags_are_automatic}
        return " and ".join(name for name, holds in labels.items() if holds) or "nothing"

    def save_model(self, request: HttpRequest, obj: Item, form: Any, change: bool) -> None:
        ingest.save_item(obj, form.changed_data)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Deleting keeps readers' events, so nothing else goes with an item."""
        count = objs.count() if isinstance(objs, QuerySet) else len(objs)
        return [str(item) for item in objs[:NAMED_BEFORE_DELETING]], {"items": count}, set(), []

    def delete_model(self, request: HttpRequest, obj: Item) -> None:
        ingest.remove_items(Item.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Item]) -> None:
        ingest.remove_items(queryset)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.remove_sample_view))
        return [path("remove-sample/", view, name="remove_sample"), *super().get_urls()]

    def remove_sample_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        self.message_user(request, f"Removed {remove_sample():,} sample items.")
        return redirect("admin:catalog_item_changelist")
