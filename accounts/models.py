from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    """A site account has an email, an API user has the caller's id, and a guest has neither.

    The first two never meet, so signing up cannot reach an API user's history.
    """

    email = models.EmailField(unique=True, null=True)
    external_id = models.CharField("API id", max_length=255, unique=True, null=True, editable=False)
    is_active = models.BooleanField("active", default=True, help_text="May sign in.")
    is_staff = models.BooleanField("staff", default=False, help_text="May use the admin.")
    date_joined = models.DateTimeField(db_default=Now(), editable=False)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="account_or_api_user",
                condition=models.Q(email=None) | models.Q(external_id=None),
            )
        ]

    def __str__(self) -> str:
        return self.email or self.external_id or f"guest {self.pk}"

    def clean(self) -> None:
        self.email = self.email.lower() if self.email else None


class Preferences(models.Model):
    """What a reader has chosen. A reader with no row has the defaults."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    novelty = models.FloatField(
        null=True, help_text="The share of novel items; empty is automatic."
    )
    languages = ArrayField(models.CharField(max_length=8), default=list)
    hide_shorts = models.BooleanField(default=False)
    # Ids of categories and sources. One that is gone matches nothing.
    interests = ArrayField(models.BigIntegerField(), default=list)
    muted_categories = ArrayField(models.BigIntegerField(), default=list)
    muted_sources = ArrayField(models.BigIntegerField(), default=list)
    recording_paused = models.BooleanField(default=False)
    infinite_scroll = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"preferences of user {self.pk}"


class ServerKey(models.Model):
    """Lets a program act for any API user. Only a hash of the key is kept."""

    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class PersonalToken(models.Model):
    """Lets a program act for one site account."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"token of user {self.pk}"


class SetupToken(models.Model):
    """The hash of a link that creates the first admin."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"setup token {self.pk}"
