from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from recommender.admin.pages import TwoStrategiesForm
from recommender.editorial import experiments, sequential
from recommender.models import Experiment

DESIGN = ["strategy_a", "strategy_b", "follow_days"]


@admin.register(Experiment)
class ExperimentAdmin(admin.ModelAdmin):
    form = TwoStrategiesForm
    change_form_template = "admin/editorial/experiment.html"
    list_display = ["name", "strategy_a", "strategy_b", "status", "started_at", "stopped_at"]
    fields = ["name", *DESIGN]
    ordering = ["-id"]
    actions = None

    @admin.display
    def status(self, experiment: Experiment) -> str:
        return "draft" if experiment.is_draft else "running" if experiment.running else "stopped"

    def get_readonly_fields(self, request: HttpRequest, obj: Experiment | None = None) -> list[str]:
        return DESIGN if obj and not obj.is_draft else []

    def save_model(self, request: HttpRequest, obj: Experiment, form: Any, change: bool) -> None:
        """Only what was edited, so that a start or stop in the meantime is not undone."""
        obj.save(update_fields=form.changed_data if change else None)

    def response_add(self, request: HttpRequest, obj: Experiment, *args: Any) -> HttpResponse:
        return redirect("admin:recommender_experiment_change", obj.pk)

    def has_delete_permission(self, request: HttpRequest, obj: Experiment | None = None) -> bool:
        return not (obj and obj.running) and super().has_delete_permission(request, obj)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if (experiment := context["original"]) and not experiment.is_draft:
            results = experiments.results(experiment)
            context |= {
                "results": results,
                "rows": _rows(results),
                "fewest": sequential.FEWEST_READERS,
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.switch_view))
        return [path("<int:pk>/switch/", view, name="switch_experiment"), *super().get_urls()]

    def switch_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        switch = experiments.start if "start" in request.POST else experiments.stop
        try:
            switch(get_object_or_404(Experiment, pk=pk))
        except ValueError as error:
            messages.error(request, str(error))
        return redirect(reverse("admin:recommender_experiment_change", args=[pk]))


def _rows(results: experiments.Results) -> list[dict[str, Any]]:
    """For each metric, the cells of A, B and their difference as text."""
    rows = []
    for place, (name, style) in enumerate(zip(experiments.METRICS, (".2f", ".1%"), strict=True)):
        row: dict[str, Any] = {"name": name}
        for group in ("counted", "unfinished"):
            samples = getattr(results, group)[place]
            row[group] = [f"{each.mean:{style}}" if each.readers else "–" for each in samples]
        if results.contrasts:
            contrast, most = results.contrasts[place], 1 if "%" in style else experiments.MOST_OPENS
            row["counted"] = [
                f"{arm.value:{style}} ({max(arm.low, 0):{style}} to {min(arm.high, most):{style}})"
                for arm in (contrast.a, contrast.b)
            ]
            gap = contrast.difference
            row["gap"] = f"{gap.value:+{style}} ({gap.low:+{style}} to {gap.high:+{style}})"
        rows.append(row)
    return rows
