"""The ready-made Editors group."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models.signals import post_migrate
from django.dispatch import receiver

EDITED_MODELS = ["item", "category", "source"]


@receiver(post_migrate)
def create_editors_group(app_config: AppConfig, **kwargs: Any) -> None:
    """Only once, so that a site's own changes to the group stay."""
    if app_config.label != "catalog":
        return
    group, is_new = Group.objects.get_or_create(name="Editors")
    if is_new:
        create_permissions(app_config, verbosity=0)  # Django's own receiver runs after this one
        group.permissions.set(
            Permission.objects.filter(
                content_type__app_label="catalog", content_type__model__in=EDITED_MODELS
            )
        )
