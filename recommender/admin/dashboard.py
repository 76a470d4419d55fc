from datetime import timedelta
from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.models import User
from recommender.admin.pages import SinglePageAdmin
from recommender.editorial import dashboard, replay_jobs
from recommender.models.editorial import Dashboard, Replay

PERIODS = ("7", "30", "90")
LATE = timedelta(minutes=5)
# The report carries its own styles. It may do nothing else, and has no access to the site.
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'"


@admin.register(Dashboard)
class DashboardAdmin(SinglePageAdmin):
    template = "admin/editorial/dashboard.html"

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        days = request.GET["days"] if request.GET.get("days") in PERIODS else PERIODS[0]
        latest = Dashboard.objects.first()
        return {
            "periods": PERIODS,
            "days": days,
            "reading": dashboard.Reading(int(days)),
            "latest": latest,
            "is_late": latest and latest.next_roll_up_at + LATE < timezone.now(),
            "coverage": latest and dashboard.coverage(latest),
            "health": dashboard.health(),
            "replays": Replay.objects.defer("report").order_by("-pk"),
        }

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            *super().get_urls(),
            path("replays/", guarded(require_POST(self.replay_view)), name="request_replay"),
            path("replays/<int:pk>/", guarded(self.report_view), name="replay_report"),
        ]

    def replay_view(self, request: HttpRequest) -> HttpResponse:
        if not cast(User, request.user).has_perm("recommender.add_replay"):
            raise PermissionDenied
        replay_jobs.request_replay()
        return redirect(reverse("admin:recommender_dashboard_changelist", fragment="replays"))

    def report_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        replay = get_object_or_404(Replay.objects.exclude(report=""), pk=pk)
        return HttpResponse(replay.report, headers={"Content-Security-Policy": REPORT_POLICY})
