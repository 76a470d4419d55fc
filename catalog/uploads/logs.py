"""Event files that name site accounts, as an export does.

An account's name in a file is signed by this site. An email would let whoever signs up with it
on another site have the events, and a bare number could be some API user's id.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.signing import BadSignature, Signer

from accounts.models import User
from catalog.batches import read_ahead
from catalog.events import BATCH, add_events
from catalog.formats.events import read_events
from catalog.formats.records import EventRecord, FormatError, RowError
from catalog.outcome import Outcome

PREFIX = "account-"
SALT = "account in an event file"


def account_name(pk: int, joined: datetime) -> str:
    """The time of joining tells apart two accounts that had one number, as after a restore."""
    return Signer(salt=SALT).sign(f"{PREFIX}{pk}-{joined.timestamp():.0f}")


def read_log(file: Path, **reading: Any) -> Iterator[EventRecord | RowError]:
    return read_ahead(read_events(file, now=time.time(), **reading), BATCH)


def add_log(rows: Iterable[EventRecord | RowError], outcome: Outcome) -> None:
    """Store a file's events. Every name but those of this site's accounts is an API user's."""
    owners: dict[str, int | None] = {}
    held: dict[int, list[EventRecord]] = defaultdict(list)

    def store_held() -> None:
        while held:
            owner, events = held.popitem()
            add_events(events, outcome, owner_id=owner)

    def others() -> Iterator[EventRecord | RowError]:
        count = 0
        for row in rows:
            if isinstance(row, RowError) or not row.user.startswith(PREFIX):
                yield row
                continue
            if row.user not in owners:
                owners[row.user] = _owner(row.user)
            if (owner := owners[row.user]) is None:
                yield row
            elif not owner:
                yield RowError(row.row, "the account that this event belongs to has been deleted")
            else:
                held[owner].append(row)
                if (count := count + 1) % BATCH == 0:
                    store_held()

    try:
        add_events(others(), outcome)
    except FormatError:
        store_held()  # a file that breaks off keeps the rows before the break
        raise
    store_held()


def _owner(name: str) -> int | None:
    """None for a name that this site did not sign, and 0 if its account is gone."""
    try:
        pk = int(Signer(salt=SALT).unsign(name).split("-")[1])
    except BadSignature:
        return None
    joined = User.objects.filter(pk=pk).values_list("date_joined", flat=True).first()
    return pk if joined and account_name(pk, joined) == name else 0
