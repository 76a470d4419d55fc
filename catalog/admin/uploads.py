"""Uploading files of items and events. The permissions are those of items and events."""

from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from accounts.models import User
from catalog.admin.downloads import download, export_view, exportable
from catalog.admin.frame import admin_page
from catalog.admin.read_only import ReadOnly
from catalog.formats.delimited import csv_text
from catalog.models.uploads import Upload
from catalog.uploads import limits, storage
from catalog.uploads.forms import ReadingForm, TableForm
from catalog.uploads.views import REFRESH_SECONDS

TO_UPLOAD = {"items": ["catalog.add_item", "catalog.change_item"], "events": ["catalog.add_event"]}
State = Upload.State


def uploadable(request: HttpRequest) -> list[str]:
    user = cast(User, request.user)
    return [kind for kind, needed in TO_UPLOAD.items() if user.has_perms(needed)]


@admin.register(Upload)
class UploadAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "kind", "state", "user", "uploaded_at"]
    list_select_related = ["user"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        """Never a reader's history."""
        return Upload.objects.filter(kind__in=uploadable(request)).defer("report")

    def has_view_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return bool(uploadable(request) or exportable(request))

    def has_delete_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        """Deleting a user asks this of their uploads."""
        return obj is not None and cast(User, request.user).has_perm("accounts.delete_user")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        tools = {"uploadable": uploadable(request), "exportable": exportable(request)}
        return super().changelist_view(request, {"title": "Uploads and downloads", **tools})

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        urls = [path("<int:pk>/problems.csv", guard(self.problems_view), name="upload_problems")]
        for kind in TO_UPLOAD:
            urls += [
                path(f"{kind}/", guard(self.upload_view), {"kind": kind}, name=f"upload_{kind}"),
                path(f"{kind}.csv", guard(export_view), {"kind": kind}, name=f"export_{kind}"),
            ]
        return [*urls, *super().get_urls()]

    @csrf_exempt  # checked below, once the upload is let in
    def upload_view(self, request: HttpRequest, kind: str) -> HttpResponse:
        if kind not in uploadable(request):
            raise PermissionDenied
        if request.method == "POST":
            try:
                limits.admit(request, kind)
            except limits.Refused as refusal:
                return self._form_page(request, kind, TableForm(), refusal)
        return csrf_protect(self._receive)(request, kind)

    def _receive(self, request: HttpRequest, kind: str) -> HttpResponse:
        form = TableForm(request.POST, request.FILES) if request.method == "POST" else TableForm()
        if not form.is_valid():
            return self._form_page(request, kind, form)
        file = form.cleaned_data.pop("file")
        upload = Upload(user_id=request.user.pk, kind=kind, name=file.name, **form.cleaned_data)
        upload.state = State.CHECKING
        storage.store(upload, file)
        return redirect("admin:catalog_upload_change", upload.pk)

    def change_view(  # type: ignore[override]
        self, request: HttpRequest, object_id: str
    ) -> HttpResponse:
        upload = self._find(request, object_id)
        form = ReadingForm(request.POST or None, initial=vars(upload))
        if request.method != "POST":
            page = "uploads/table_upload.html"
            response = admin_page(self, request, page, upload.name, upload=upload, form=form)
            if upload.is_busy:
                response["Refresh"] = REFRESH_SECONDS
            return response
        if "cancel" in request.POST and upload.state not in (State.DONE, State.FAILED):
            kept = " The rows imported so far are kept." if upload.state == State.IMPORTING else ""
            storage.move(upload, State.FAILED, problem=f"It was cancelled.{kept}", report={})
        elif upload.state == State.WAITING and form.is_valid():
            # Only what has been previewed is imported.
            previewed = all(getattr(upload, k) == v for k, v in form.cleaned_data.items())
            state = State.IMPORTING if previewed and "import" in request.POST else State.CHECKING
            storage.move(upload, state, **form.cleaned_data)
        return redirect(request.path)

    def problems_view(self, request: HttpRequest, pk: int) -> Any:
        errors = self._find(request, str(pk)).report.get("errors", [])
        rows = ((str(line), cause) for line, cause in errors)
        return download("skipped-rows", csv_text(("line", "cause"), rows))

    def _find(self, request: HttpRequest, pk: str) -> Upload:
        return get_object_or_404(self.get_queryset(request), pk=pk if pk.isdecimal() else 0)

    def _form_page(
        self,
        request: HttpRequest,
        kind: str,
        form: TableForm,
        refusal: limits.Refused | None = None,
    ) -> HttpResponse:
        context = {"kind": kind, "form": form, "refusal": refusal}
        response = admin_page(self, request, "uploads/table.html", f"Upload {kind}", **context)
        if refusal:
            response.status_code = refusal.status
        return response
