"""Settings, and a reader's hold on their own data."""

import orjson
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.forms import DeletionForm
from accounts.keys import create_personal_token
from accounts.models import PersonalToken, User
from catalog.models import Category, Source
from recommender import feedback
from recommender.personal_data import erase_user, export_user
from recommender.views import controls, visitors
from recommender.views.caching import personal
from recommender.views.navigation import go_back, link, number
from recommender.views.rendering import card_context, fragment

THEMES = {"auto": "Like my device", "light": "Light", "dark": "Dark"}


@require_safe
@personal
def settings_page(request: HttpRequest) -> HttpResponse:
    user_id = visitors.reader_id(request)
    chosen = feedback.preferences_of(user_id)
    form = card_context(request, chosen, []) | controls.context(chosen)
    form["all_topics"] = []  # a category is chosen for one visit, on the feed
    context = {
        "has_data": user_id is not None,
        "filters": fragment("filters", category="", stay=True, **form),
        "interests": Category.objects.filter(pk__in=chosen.interests),
        "muted_categories": Category.objects.filter(pk__in=chosen.muted_categories),
        "muted_sources": Source.objects.filter(pk__in=chosen.muted_sources),
        "token": PersonalToken.objects.filter(user=user_id or 0).first(),
        "themes": THEMES,
        "theme": request.COOKIES.get("theme", "auto"),
    }
    return render(request, "reader/settings.html", context)


@require_POST
def unmute(request: HttpRequest) -> HttpResponse:
    if user_id := visitors.reader_id(request):
        feedback.set_muted(user_id, "categories", number(request.POST.get("category")), False)
        feedback.set_muted(user_id, "sources", number(request.POST.get("source")), False)
    return go_back(request, link("settings"), "muted")


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    """Kept in the browser, since it suits a device and not a person."""
    response = go_back(request, link("settings"), "appearance")
    if (name := request.POST.get("theme", "")) in THEMES:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie("theme", name, max_age=365 * 86400, samesite="Lax", secure=secure)
    return response


@require_POST
@login_required
@personal
def token(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    if "revoke" in request.POST:
        PersonalToken.objects.filter(user=request.user).delete()
        messages.success(request, "Your token no longer works.")
        return redirect("settings")
    context = {
        "token": create_personal_token(request.user),
        "address": request.build_absolute_uri("/api/feed"),
    }
    return render(request, "reader/token.html", context)


@require_safe
@personal
def export(request: HttpRequest) -> HttpResponse:
    if not (user_id := visitors.reader_id(request)):
        return redirect("settings")
    return HttpResponse(
        orjson.dumps(export_user(user_id), option=orjson.OPT_INDENT_2),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="semfeed-data.json"'},
    )


@require_http_methods(["GET", "HEAD", "POST"])
@personal
def delete(request: HttpRequest) -> HttpResponse:
    if not (user_id := visitors.reader_id(request)):
        return redirect("settings")
    form = DeletionForm(request)
    if not form.is_valid():
        return render(request, "reader/delete.html", {"form": form})
    erase_user(user_id)
    logout(request)
    messages.success(request, "Everything that was stored about you is deleted.")
    return redirect("feed")
