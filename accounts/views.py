from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.forms import NewAccountForm
from accounts.keys import is_setup_token
from accounts.models import SetupToken


@never_cache
def create_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/setup_used.html", status=404)
    form = NewAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    with transaction.atomic():
        # Of two requests at once, only one finds tokens left to delete.
        deleted, _ = SetupToken.objects.all().delete()
        if not deleted:
            return render(request, "accounts/setup_used.html", status=404)
        form.instance.is_staff = form.instance.is_superuser = True
        admin = form.save()
    login(request, admin)
    messages.success(request, "Your admin account is ready.")
    return redirect("admin:index")
