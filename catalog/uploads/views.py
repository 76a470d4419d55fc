"""The page where a reader uploads their YouTube history."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@login_required
def import_history(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")
