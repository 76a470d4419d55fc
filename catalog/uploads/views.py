"""The pages where a reader uploads their YouTube history."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from catalog.formats.records import FormatError
from catalog.models import Item
from catalog.models.uploads import Upload
from catalog.uploads import limits, storage
from catalog.uploads.forms import HistoryForm, ZoneForm

REFRESH_SECONDS = 2  # a header, so that progress shows with no script


@csrf_exempt  # checked below, once the upload is let in
@login_required
def import_history(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            limits.admit(request, Upload.Kind.HISTORY)
        except limits.Refused as refusal:
            return _form_page(request, HistoryForm(), refusal)
    return _receive(request)


@csrf_protect
def _receive(request: HttpRequest) -> HttpResponse:
    form = HistoryForm(request.POST, request.FILES) if request.method == "POST" else HistoryForm()
    if form.is_valid():
        file, zone = form.cleaned_data["file"], form.cleaned_data["timezone"]
        try:
            upload = storage.start_history(cast(int, request.user.pk), file, file.name, zone)
        except FormatError as error:
            form.add_error("file", str(error))
        else:
            return redirect("history_upload", upload.pk)
    return _form_page(request, form)


@login_required
@never_cache
def history_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(_own(request), pk=pk)
    form = ZoneForm(request.POST or None)
    if "cancel" in request.POST:
        upload.delete()
        return redirect("import_history")
    if upload.state == Upload.State.WAITING and form.is_valid():
        storage.move(upload, Upload.State.IMPORTING, **form.cleaned_data)
        return redirect("history_upload", pk)
    unread = Item.with_private.filter(owner=request.user.pk, needs_embedding=True, embedded=False)
    learning = unread.count() if upload.state == Upload.State.DONE else 0
    context = {"upload": upload, "form": form, "learning": learning}
    response = render(request, "uploads/history_upload.html", context)
    if upload.is_busy or learning:
        response["Refresh"] = REFRESH_SECONDS
    return response


def _own(request: HttpRequest) -> QuerySet[Upload]:
    return Upload.objects.filter(user=request.user.pk, kind=Upload.Kind.HISTORY)


def _form_page(
    request: HttpRequest, form: HistoryForm, refusal: limits.Refused | None = None
) -> HttpResponse:
    context = {"form": form, "refusal": refusal, "latest": _own(request).last()}
    return render(request, "uploads/history.html", context, status=getattr(refusal, "status", 200))
