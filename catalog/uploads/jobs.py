"""A worker's part. A lock marks an upload as taken, so a killed worker's is free at once."""

import logging
import time
import traceback
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import Any
from zoneinfo import ZoneInfo

from django.db import InterfaceError, OperationalError
from django.db.models import F

from accounts import sql
from catalog.formats.records import FormatError, ZoneNeeded
from catalog.formats.takeout.history import read_history
from catalog.models.uploads import Upload, UploadChunk
from catalog.uploads import storage, tables
from catalog.uploads.histories import add_history

AT_ONCE = 3  # the other threads are left for sources
MAX_ATTEMPTS = 5

log = logging.getLogger(__name__)
State = Upload.State


class Cancelled(Exception):
    pass


def work() -> None:
    """Do one upload's next step, if there is one and room for it."""
    busy = Upload.objects.filter(state__in=Upload.BUSY)
    if not (waiting := list(busy.order_by("size").values_list("pk", flat=True)[: AT_ONCE + 1])):
        return
    for place in range(AT_ONCE):
        with sql.exclusive(f"upload place {place}", wait=False) as has_room:
            for pk in waiting if has_room else ():
                with sql.exclusive(f"upload {pk}", wait=False) as held:
                    if held and (upload := busy.filter(pk=pk).first()):
                        _attempt(upload)
                        return


def _attempt(upload: Upload) -> None:
    if upload.attempts >= MAX_ATTEMPTS:
        problem = f"The import was interrupted {MAX_ATTEMPTS} times. Upload the file again."
        storage.move(upload, State.FAILED, problem=problem)
        return
    report: dict[str, Any] = {"resumed": upload.attempts > 0}
    checking = upload.state == State.CHECKING
    state, problem = State.WAITING if checking else State.DONE, ""
    try:
        _note(upload, attempts=F("attempts") + 1, rows_done=0)
        (_history if upload.kind == Upload.Kind.HISTORY else _table)(upload, report)
    except (Cancelled, UploadChunk.DoesNotExist):
        return
    except ZoneNeeded as error:
        state, problem = State.WAITING, str(error)
    except FormatError as error:
        can_go_on = checking and (report.get("good") or report.get("unclear_dates"))
        state, problem = State.WAITING if can_go_on else State.FAILED, str(error)
    except (OperationalError, InterfaceError):
        raise  # the database is away; the next attempt carries on
    except Exception as error:
        # An exception's text may quote the file.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("Upload %s failed with %s at\n%s", upload.pk, type(error).__name__, place)
        state, problem = State.FAILED, "The import failed on a fault of this site. Try it again."
    total = report.get("good", 0) + len(report.get("errors", ()))
    storage.move(upload, state, report=report, problem=problem, rows_in_all=total)


def _table(upload: Upload, report: dict[str, Any]) -> None:
    step = tables.preview if upload.state == State.CHECKING else tables.load
    # Its readers open it more than once, and tell JSON from JSON Lines by its ending too.
    with NamedTemporaryFile(prefix="semfeed-", suffix=Path(upload.name).suffix[:10]) as file:
        storage.copy_to(upload, file)
        step(upload, Path(file.name), partial(_advance, upload), report)


def _history(upload: Upload, report: dict[str, Any]) -> None:
    zone = ZoneInfo(upload.timezone) if upload.timezone else None
    with TemporaryFile() as file:  # has no name, so a killed worker leaves no history on its disk
        storage.copy_to(upload, file)
        history = read_history(file, now=time.time(), zone=zone)
    _note(upload, rows_in_all=len(history.watches))
    report |= add_history(history, upload.user.pk, partial(_advance, upload))


def _advance(upload: Upload, rows: int) -> None:
    _note(upload, rows_done=F("rows_done") + rows)


def _note(upload: Upload, **changes: Any) -> None:
    if not Upload.objects.filter(pk=upload.pk, state=upload.state).update(**changes):
        raise Cancelled
