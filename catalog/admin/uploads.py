"""Files of items and events, up and down. The permissions are those of items and events."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from accounts.models import User
from catalog.formats.delimited import csv_text
from catalog.models.uploads import Upload
from catalog.uploads import exports, limits, storage
from catalog.uploads.forms import ReadingForm, TableForm
from catalog.uploads.views import REFRESH_SECONDS

TO_UPLOAD = {"items": ["catalog.add_item", "catalog.change_item"], "events": ["catalog.add_event"]}
TO_EXPORT = {
    "items": ["catalog.view_item", "catalog.change_item"],
    "events": ["catalog.view_event", "catalog.change_event"],
}
EXPORTS = {"items": exports.export_items, "events": exports.export_events}
State = Upload.State


def _may(request: HttpRequest, permissions: list[str]) -> Iterable[bool]:
    return map(cast(User, request.user).has_perm, permissions)


def uploadable(request: HttpRequest) -> list[str]:
    return [kind for kind, needed in TO_UPLOAD.items() if all(_may(request, needed))]


def exportable(request: HttpRequest) -> list[str]:
    """As elsewhere in the admin, one who may change a thing may see it."""
    return [kind for kind, needed in TO_EXPORT.items() if any(_may(request, needed))]


@admin.register(Upload)
class UploadAdmin(admin.ModelAdmin):
    list_display = ["name", "kind", "state", "user", "uploaded_at"]
    list_select_related = ["user"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        """Never a reader's history."""
        return Upload.objects.filter(kind__in=uploadable(request)).defer("report")

    def has_view_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return bool(uploadable(request) or exportable(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        """Deleting a user asks this of their uploads."""
        return obj is not None and all(_may(request, ["accounts.delete_user"]))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        tools = {"uploadable": uploadable(request), "exportable": exportable(request)}
        return super().changelist_view(request, {"title": "Uploads and downloads", **tools})

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        urls = [path("<int:pk>/problems.csv", guard(self.problems_view), name="upload_problems")]
        for kind in TO_UPLOAD:
            urls += [
                path(f"{kind}/", guard(self.upload_view), {"kind": kind}, name=f"upload_{kind}"),
                path(f"{kind}.csv", guard(self.export_view), {"kind": kind}, name=f"export_{kind}"),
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
            context = {"upload": upload, "form": form, "title": upload.name}
            response = render(request, "uploads/table_upload.html", self._frame(request) | context)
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
        return _download("skipped-rows", csv_text(("line", "cause"), rows))

    def export_view(self, request: HttpRequest, kind: str) -> Any:
        if kind not in exportable(request):
            raise PermissionDenied
        return _download(kind, EXPORTS[kind]())

    def _find(self, request: HttpRequest, pk: str) -> Upload:
        return get_object_or_404(self.get_queryset(request), pk=pk if pk.isdecimal() else 0)

    def _form_page(
        self,
        request: HttpRequest,
        kind: str,
        form: TableForm,
        refusal: limits.Refused | None = None,
    ) -> HttpResponse:
        context = {"title": f"Upload {kind}", "kind": kind, "form": form, "refusal": refusal}
        page = self._frame(request) | context
        return render(request, "uploads/table.html", page, status=getattr(refusal, "status", 200))

    def _frame(self, request: HttpRequest) -> dict[str, Any]:
        return self.admin_site.each_context(request) | {"opts": self.opts}


def _download(name: str, pieces: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chain(["\ufeff"], pieces),  # without this mark, Excel does not read a file as UTF-8
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )
