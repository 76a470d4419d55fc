from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as BaseUserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from accounts.forms import NewAccountForm
from accounts.keys import issue_server_key
from accounts.models import PersonalToken, ServerKey, User


class UserAdmin(BaseUserAdmin):
    """The recommender registers it, since it knows all that goes with a deleted user."""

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

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        # allauth would still send a password reset to a former address.
        EmailAddress.objects.filter(user=obj).exclude(email__iexact=obj.email).delete()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A user's history and model go with them, and are too long to list."""
        return [str(user) for user in objs], {"users, with their histories": len(objs)}, set(), []

    @admin.display
    def kind(self, user: User) -> str:
        if user.external_id:
            return "API user"
        return "site account" if user.email else "guest"


class RevocableAdmin(admin.ModelAdmin):
    """A secret is known only by its row, so deleting the row revokes it."""

    actions = ["revoke"]
    ordering = ["-created_at"]

    def get_actions(self, request: HttpRequest) -> Any:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    @admin.action(description="Revoke selected %(verbose_name_plural)s", permissions=["delete"])
    def revoke(self, request: HttpRequest, selected: QuerySet[Any]) -> None:
        self.log_deletions(request, selected)
        count, _ = selected.delete()
        self.message_user(request, f"Revoked {count}. Calls are refused from now on.")


@admin.register(ServerKey)
class ServerKeyAdmin(RevocableAdmin):
    list_display = ["name", "read_only", "created_at"]
    search_fields = ["name"]
    fieldsets = [
        (
            None,
            {
                "fields": ["name", "read_only"],
                "description": "A key acts for every API user, so keep it on your own server. "
                "A read-only key can get feeds and read, but cannot change anything.",
            },
        )
    ]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.secret = issue_server_key(obj)

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        """A page and not a message, which would put the secret in a cookie."""
        page = {"opts": self.opts, "title": f"New key: {obj}", "key": obj}
        context = self.admin_site.each_context(request) | page
        return TemplateResponse(request, "admin/accounts/serverkey/created.html", context)


@admin.register(PersonalToken)
class PersonalTokenAdmin(RevocableAdmin):
    """Readers make their own. An admin can only revoke them."""

    list_display = ["user", "created_at"]
    list_display_links = None
    fields = ["user"]
    search_fields = ["user__email"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
