"""What an editor does to many items at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from catalog import ingest
from catalog.admin.asking import answers, ask
from catalog.models import Item

# Every page of every feed looks through the pins.
MOST_PINS = 100


class SteeringForm(forms.ModelForm):
    """Some of an item's columns, under the same rules alone and in bulk."""

    class Meta:
        widgets = {
            "category": AutocompleteSelect(Item._meta.get_field("category"), admin.site),
            "starts_at": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
            "expires_at": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        }
        labels = {"starts_at": "Starts at (UTC)", "expires_at": "Expires at (UTC)"}

    def clean(self) -> dict[str, Any]:
        starts, expires = map(self.cleaned_data.get, ("starts_at", "expires_at"))
        if starts and expires and expires <= starts:
            self.add_error("expires_at", "It would expire before it starts.")
        super().clean()
        return self.cleaned_data


@admin.action(description="Hide selected items", permissions=["change"])
def hide(model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]) -> None:
    _edit(request, items, "Hid", hidden=True)


@admin.action(description="Show selected items again", permissions=["change"])
def show(model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]) -> None:
    _edit(request, items, "Stopped hiding", hidden=False)


@admin.action(description="Move selected items to a category…", permissions=["change"])
def recategorise(
    model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    note = "Importing a file that gives these items another category moves them again."
    return _ask_and_edit(model_admin, request, items, ["category"], "Move", "Moved", note)


@admin.action(description="Boost or demote selected items…", permissions=["change"])
def boost(
    model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    note = "2 doubles an item's odds in the adaptive feed, 0.5 halves them, and 1 ends the boost."
    return _ask_and_edit(model_admin, request, items, ["boost"], "Boost", "Set the boost of", note)


@admin.action(description="Pin selected items to a slot…", permissions=["change"])
def pin(
    model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    pinned = Item.objects.filter(removed=False, pinned_slot__isnull=False).count()
    if pinned + items.filter(pinned_slot=None).count() > MOST_PINS:
        messages.error(request, f"That would pin more than {MOST_PINS} items. Boost them instead.")
        return None
    note = "Items that share a slot follow one another from it."
    return _ask_and_edit(model_admin, request, items, ["pinned_slot"], "Pin", "Pinned", note)


@admin.action(description="Unpin selected items", permissions=["change"])
def unpin(model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]) -> None:
    _edit(request, items, "Unpinned", pinned_slot=None)


@admin.action(description="Schedule or expire selected items…", permissions=["change"])
def schedule(
    model_admin: admin.ModelAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    note = "This replaces both times. Leave one empty for no limit on that side."
    return _ask_and_edit(
        model_admin, request, items, ["starts_at", "expires_at"], "Schedule", "Scheduled", note
    )


ACTIONS = [hide, show, recategorise, boost, pin, unpin, schedule]


def _ask_and_edit(
    model_admin: admin.ModelAdmin,
    request: HttpRequest,
    items: QuerySet[Item],
    columns: list[str],
    verb: str,
    done: str,
    note: str,
) -> HttpResponse | None:
    form = forms.modelform_factory(Item, SteeringForm, columns)(answers(request))
    if len(columns) == 1:
        form.fields[columns[0]].required = True
    if not form.is_valid():
        return ask(model_admin, request, form, f"{verb} {_counted(items.count())}", note)
    _edit(request, items, done, **form.cleaned_data)
    return None


def _edit(request: HttpRequest, items: QuerySet[Item], done: str, **changes: Any) -> None:
    messages.success(request, f"{done} {_counted(ingest.edit_items(items, **changes))}.")


def _counted(count: int) -> str:
    return f"{count:,} item{pluralize(count)}"
