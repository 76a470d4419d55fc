from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.http import HttpRequest

from accounts.forms import NewAccountForm
from accounts.models import ServerKey, User


@admin.register(User)
class UserAdmin(BaseUserAdmin):
    list_display = ["__str__", "kind", "is_staff", "is_active", "date_joined"]
    list_filter = ["is_staff", "is_active"]
    search_fields = ["email", "external_id"]
    ordering = ["-id"]
    readonly_fields = ["external_id", "date_joined", "last_login"]
    add_form = NewAccountForm
    add_fieldsets = [(None, {"fields": ["email", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["email", "password", "date_joined", "last_login"]}),
        (
            "Permissions",
            {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]},
        ),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj and obj.external_id:
            return [(None, {"fields": ["external_id", "date_joined"]})]
        return super().get_fieldsets(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A user's history and model go with them, and are too long to list."""
        return [str(user) for user in objs], {"users, with their histories": len(objs)}, set(), []

    @admin.display
    def kind(self, user: User) -> str:
        return "API user" if user.external_id else "site account"


@admin.register(ServerKey)
class ServerKeyAdmin(admin.ModelAdmin):
    """Deleting a key revokes it."""

    list_display = ["name", "created_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
