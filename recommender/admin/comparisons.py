from typing import Any

import numpy as np
from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from recommender.admin.pages import TwoStrategiesForm
from recommender.editorial import comparisons
from recommender.editorial.questions import draw_questions
from recommender.models.comparisons import Comparison, Question


class ComparisonForm(TwoStrategiesForm):
    questions: list[Question] = []

    def clean(self) -> None:
        if self.instance.pk or self.errors:
            return
        strategies = self.cleaned_data["strategy_a"], self.cleaned_data["strategy_b"]
        if strategies[0] == strategies[1]:
            raise forms.ValidationError("Pick two different strategies.")
        try:
            self.questions = draw_questions(strategies, np.random.default_rng())
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


@admin.register(Comparison)
class ComparisonAdmin(admin.ModelAdmin):
    form = ComparisonForm
    change_form_template = "admin/editorial/comparison.html"
    list_display = ["name", "strategy_a", "strategy_b", "is_open", "created_at"]
    fields = ["name", "strategy_a", "strategy_b", "is_open"]
    ordering = ["-id"]
    view_on_site = False

    def get_readonly_fields(self, request: HttpRequest, obj: Comparison | None = None) -> list[str]:
        return ["strategy_a", "strategy_b"] if obj else []

    def save_model(self, request: HttpRequest, obj: Comparison, form: Any, change: bool) -> None:
        obj.save()
        for question in form.questions:
            obj.questions.add(question, bulk=False)

    def response_add(self, request: HttpRequest, obj: Comparison, *args: Any) -> HttpResponse:
        return redirect("admin:recommender_comparison_change", obj.pk)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if comparison := context["original"]:
            path = comparison.get_absolute_url()
            context |= {
                "link": request.build_absolute_uri(settings.PUBLIC_URL + path),
                "results": comparisons.results(comparison),
                "first_share": comparisons.share_choosing_first(comparison),
            }
        return super().render_change_form(request, context, *args, **kwargs)
