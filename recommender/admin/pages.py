"""What the admin's pages for editors have in common."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from catalog.admin.frame import admin_page
from catalog.admin.read_only import ReadOnly
from recommender.engine.strategies import STRATEGIES

STRATEGY_CHOICES = [(name, name) for name in STRATEGIES]


class TwoStrategiesForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, usual in (("strategy_a", "adaptive"), ("strategy_b", "newest")):
            if name in self.fields:
                label = self.fields[name].label
                self.fields[name] = forms.ChoiceField(
                    choices=STRATEGY_CHOICES, initial=usual, label=label
                )


class SinglePageAdmin(ReadOnly, admin.ModelAdmin):
    """One page in place of a model's list, for those who may view that model."""

    template: str

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", self.admin_site.admin_view(self.page_view), name=name)]

    def page_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        title = str(self.opts.verbose_name).capitalize()
        return admin_page(self, request, self.template, title, **self.page_context(request))
