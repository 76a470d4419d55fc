"""The small form that a bulk action shows before it acts."""

from django import forms
from django.contrib import admin
from django.contrib.admin import helpers
from django.http import HttpRequest, HttpResponse, QueryDict

from catalog.admin.frame import admin_page


def answers(request: HttpRequest) -> QueryDict | None:
    """The data to bind an action's form to. None until the form has been shown."""
    return request.POST if "apply" in request.POST else None


def ask(
    model_admin: admin.ModelAdmin, request: HttpRequest, form: forms.BaseForm, title: str, note: str
) -> HttpResponse:
    """A page that posts the same action and selection again, with the form's answers."""
    names = ("action", "select_across", helpers.ACTION_CHECKBOX_NAME)
    context = {
        "note": note,
        "form": form,
        "media": model_admin.media + form.media,
        "selection": [(name, value) for name in names for value in request.POST.getlist(name)],
    }
    return admin_page(model_admin, request, "admin/ask.html", title, **context)
