"""Subscribing to a whole list of sources, from an uploaded file."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.admin.frame import admin_page
from catalog.formats.feeds.subscriptions import MAX_BYTES
from catalog.formats.records import FormatError
from catalog.sources import subscribing
from catalog.sources.forms import ListForm

ERRORS_SHOWN = 20


def upload_list(model_admin: admin.ModelAdmin, request: HttpRequest) -> HttpResponse:
    if not model_admin.has_add_permission(request):
        raise PermissionDenied
    form = ListForm(request.POST, request.FILES) if request.method == "POST" else ListForm()
    if form.is_valid():
        try:
            _subscribe(request, **form.cleaned_data)
            return redirect("admin:catalog_source_changelist")
        except FormatError as error:
            form.add_error("file", str(error))
    page = "admin/catalog/source/upload.html"
    return admin_page(model_admin, request, page, "Upload a list of sources", form=form)


def _subscribe(request: HttpRequest, file: UploadedFile, use_folders: bool) -> None:
    _, outcome = subscribing.subscribe_to_list(file.read(MAX_BYTES + 1), use_folders=use_folders)
    messages.info(request, subscribing.summary(outcome))
    for error in outcome.errors[:ERRORS_SHOWN]:
        messages.warning(request, f"Line {error.row}: {error.message}.")
