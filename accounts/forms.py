from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest

from accounts.models import User


class NewAccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["email"]


class DeletionForm(forms.Form):
    """An account confirms with its password, under the same rate limit as signing in."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.request = request
        if not request.user.is_authenticated:
            del self.fields["password"]

    def clean_password(self) -> None:
        email, password = self.request.user.get_username(), self.cleaned_data["password"]
        if not get_adapter().authenticate(self.request, email=email, password=password):
            raise forms.ValidationError("That is not your password.")
