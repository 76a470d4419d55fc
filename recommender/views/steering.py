"""The dial, the filters and interests. Each leads to a fresh feed that obeys it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from recommender import discovery, feedback
from recommender.store.state import load_state
from recommender.views import controls, visitors
from recommender.views.caching import personal
from recommender.views.navigation import fresh_feed_address, go_back
from recommender.views.wording import DIAL

STOPS = {"automatic": None} | {str(share): share for share in DIAL}
MOST_INTERESTS = 30


@require_POST
def dial(request: HttpRequest) -> HttpResponse:
    stop = request.POST.get("novelty", "")
    if stop not in STOPS:
        return HttpResponseBadRequest(f"novelty must be one of {', '.join(STOPS)}.")
    with feedback.changing_preferences(visitors.ensure_reader(request)) as chosen:
        chosen.novelty = STOPS[stop]
    return HttpResponseRedirect(fresh_feed_address(request.POST.get("category", "")))


@require_POST
def filters(request: HttpRequest) -> HttpResponse:
    user_id = visitors.ensure_reader(request)
    offered = controls.languages(load_state(user_id).catalog_version)
    with feedback.changing_preferences(user_id) as chosen:
        ticked = set(request.POST.getlist("languages"))
        chosen.languages = sorted(ticked & {*offered, *chosen.languages})
        chosen.hide_shorts = "hide_shorts" in request.POST
        chosen.infinite_scroll = request.POST.get("paging") != "pages"
    messages.success(request, "Your choices are saved.")
    return go_back(request, fresh_feed_address(request.POST.get("category", "")))


@require_http_methods(["GET", "HEAD", "POST"])
@personal
def interests(request: HttpRequest) -> HttpResponse:
    user_id = visitors.reader_id(request)
    topics = discovery.topics(load_state(user_id).catalog_version)
    picked, error = feedback.preferences_of(user_id).interests, ""
    if request.method == "POST":
        ticked = set(request.POST.getlist("interests"))
        picked = [topic.pk for topic in topics if str(topic.pk) in ticked]
        if len(picked) <= MOST_INTERESTS:
            with feedback.changing_preferences(visitors.ensure_reader(request)) as chosen:
                chosen.interests = picked
                chosen.muted_categories = sorted(set(chosen.muted_categories) - set(picked))
            return redirect("feed")
        error = f"You picked {len(picked)} topics. Please keep to {MOST_INTERESTS}."
    context = {"topics": topics, "picked": picked, "error": error}
    return render(request, "reader/interests.html", context)
