"""Keeping an uploaded file in PostgreSQL until it is imported."""

import zlib
from datetime import timedelta
from typing import IO, Any

from django.db import transaction
from django.db.models.functions import Now

from catalog.formats.takeout.archive import open_history
from catalog.models.uploads import Upload, UploadChunk

CHUNK = 2**20
ABANDONED_AFTER = timedelta(hours=24)
REPORTS_KEPT = timedelta(days=30)


@transaction.atomic
def store(upload: Upload, stream: IO[bytes]) -> None:
    """Saves a new upload with its content. No worker sees it until it is whole."""
    upload.save()
    while piece := stream.read(CHUNK):
        UploadChunk.objects.create(upload=upload, data=zlib.compress(piece, level=1))
        upload.size += len(piece)
    upload.save(update_fields=["size"])


def start_history(user_id: int, file: IO[bytes], name: str, timezone: str) -> Upload:
    """Queue the history in a file, in place of any that waits for a zone. Raises FormatError."""
    whose = {"user_id": user_id, "kind": Upload.Kind.HISTORY}
    upload = Upload(**whose, name=name, timezone=timezone, state=Upload.State.IMPORTING)
    with open_history(file) as history:
        store(upload, history)
    Upload.objects.filter(**whose, state=Upload.State.WAITING).exclude(pk=upload.pk).delete()
    return upload


def copy_to(upload: Upload, file: IO[bytes]) -> None:
    chunks = UploadChunk.objects.filter(upload=upload).order_by("pk")
    for pk in chunks.values_list("pk", flat=True):
        file.write(zlib.decompress(chunks.get(pk=pk).data))
    file.seek(0)


@transaction.atomic
def move(upload: Upload, state: str, **changes: Any) -> bool:
    """False if someone else has moved it first. An upload that has ended loses its content."""
    unmoved = Upload.objects.filter(pk=upload.pk, state=upload.state)
    values = {"state": state, "attempts": 0, "rows_done": 0, "problem": "", "changed_at": Now()}
    moved = bool(unmoved.update(**values | changes))
    if moved and state in (Upload.State.DONE, Upload.State.FAILED):
        UploadChunk.objects.filter(upload=upload).delete()
    return moved


def prune() -> None:
    waiting = Upload.objects.filter(state=Upload.State.WAITING)
    for upload in waiting.filter(changed_at__lt=Now() - ABANDONED_AFTER):
        move(upload, Upload.State.FAILED, problem="It was left for a day. Upload it again.")
    Upload.objects.filter(changed_at__lt=Now() - REPORTS_KEPT).delete()
