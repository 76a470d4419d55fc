from django.contrib.auth.forms import BaseUserCreationForm

from accounts.models import User


class NewAccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["email"]
