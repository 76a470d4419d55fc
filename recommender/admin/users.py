from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin import UserAdmin
from accounts.models import User
from recommender.personal_data import erase_user


@admin.register(User)
class ErasingUserAdmin(UserAdmin):
    """Deleting a user here erases as much as when they ask for it themselves."""

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        erase_user(obj.pk)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for pk in queryset.values_list("pk", flat=True):
            erase_user(pk)
