import json
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.html import format_html

from catalog.admin.big_lists import BigListAdmin
from catalog.admin.events import users_named
from recommender.models import Profile


@admin.register(Profile)
class ProfileAdmin(BigListAdmin):
    list_display = ["user", "status", "fitted_at", "last_event_at"]
    list_select_related = ["user"]
    search_fields = ["user__email"]
    search_help_text = "A user's email or API id."
    ordering = ["-user"]
    fields = readonly_fields = ("user", "status", "fitted_at", "last_event_at", "numbers")
    actions = ["refit"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Profile], search_term: str
    ) -> tuple[QuerySet[Profile], bool]:
        found = queryset.filter(user__in=users_named(search_term)) if search_term else queryset
        return found, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display
    def status(self, profile: Profile) -> str:
        if profile.error:
            return f"failed: {profile.error}"
        return "waiting for a refit" if profile.refit_due_at else "fitted"

    @admin.display(description="Parameters")
    def numbers(self, profile: Profile) -> str:
        return format_html("<pre>{}</pre>", json.dumps(profile.parameters, indent=2))

    @admin.action(description="Fit selected users again", permissions=["change"])
    def refit(self, request: HttpRequest, profiles: QuerySet[Profile]) -> None:
        self.message_user(request, f"Queued for a refit: {profiles.update(refit_due_at=Now()):,}.")
