from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from catalog.admin.asking import answers, ask
from catalog.admin.big_lists import BigListAdmin
from catalog.categories import keep_name, merge_categories
from catalog.models import Category, Item


class MergeForm(forms.Form):
    target = forms.ModelChoiceField(
        Category.objects.none(), widget=forms.RadioSelect, label="The one to keep"
    )


@admin.register(Category)
class CategoryAdmin(BigListAdmin):
    list_display = ["__str__", "served_items", "former_names"]
    search_fields = ["name"]
    ordering = ["name"]
    actions = ["merge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        served = Item.with_private.filter(category=OuterRef("pk"), servable=True)
        count = Subquery(served.values(count=Func("id", function="count")))
        return super().get_queryset(request).annotate(served=count).prefetch_related("aliases")

    @admin.display(ordering="served")
    def served_items(self, category: Any) -> str:
        items = reverse("admin:catalog_item_changelist", query={"category__id__exact": category.pk})
        return format_html('<a href="{}">{}</a>', items, f"{category.served:,}")

    @admin.display
    def former_names(self, category: Any) -> str:
        return ", ".join(sorted(alias.name for alias in category.aliases.all()))

    def has_change_permission(self, request: HttpRequest, obj: Category | None = None) -> bool:
        """Naming the category of items that have none would mislabel all that come later."""
        return (obj is None or bool(obj.name)) and super().has_change_permission(request, obj)

    def has_merge_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request) and self.has_delete_permission(request)

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change and form.initial["name"].lower() != obj.name.lower():
            keep_name(form.initial["name"], obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every item in the way, and readers' private ones with them."""
        in_use = [
            f"{category} holds items. Merge it into another category instead."
            for category in objs
            if Item.with_private.filter(category=category).exists()
        ]
        return ([], {}, set(), in_use) if in_use else super().get_deleted_objects(objs, request)

    @admin.action(description="Merge selected categories…", permissions=["merge"])
    def merge(self, request: HttpRequest, chosen: QuerySet[Category]) -> HttpResponse | None:
        if len(chosen) < 2:
            messages.error(
                request, "Select the category to keep as well as those to merge into it."
            )
            return None
        form = MergeForm(answers(request))
        form.fields["target"].queryset = chosen  # type: ignore[attr-defined]
        if not form.is_valid():
            note = (
                "The others' items, and readers' interests and mutes, move to it. "
                "Later imports that use the old names go there too. This cannot be undone."
            )
            return ask(self, request, form, f"Merge {len(chosen):,} categories", note)
        target = form.cleaned_data["target"]
        merge_categories(chosen, target)
        messages.success(request, f"Merged {len(chosen):,} categories into {target}.")
        return None
