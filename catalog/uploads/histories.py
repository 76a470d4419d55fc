"""Storing a reader's YouTube history."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db import transaction

from accounts import sql
from catalog.events import add_events
from catalog.formats.records import YOUTUBE_PREFIX, EventRecord, ItemRecord
from catalog.formats.takeout.history import History, Watch
from catalog.ingest import upsert_items
from catalog.locks import lock_items
from catalog.models import Item
from catalog.outcome import Outcome

BATCH = 2000
UNTITLED = "Untitled video"


def add_history(
    history: History, user_id: int, progress: Callable[[int], object] = lambda count: None
) -> dict[str, Any]:
    """Returns the counts to report. Videos that the catalog lacks become the reader's own.

    `progress` opens each batch's transaction. An upload's locks its row there, or raises if it is
    gone, so clearing the history comes wholly before or after a batch.
    """
    items, events = Outcome(), Outcome()
    # The encoder takes the newest items first, so the latest watches go in last.
    watches = sorted(history.watches, key=lambda watch: watch.watched_at)
    for start in range(0, len(watches), BATCH):
        batch = watches[start : start + BATCH]
        with transaction.atomic():
            progress(len(batch))
            keys = _ensure_items(batch, user_id, items)
            rows = (
                EventRecord(0, "", keys[watch.video_id], watch.watched_at.timestamp(), "watch")
                for watch in batch
            )
            add_events(rows, events, owner_id=user_id)
    return {
        "added": events.added,
        "unchanged": events.unchanged,
        "private": items.added,
        "skipped": [[str(reason), count] for reason, count in history.skipped.most_common()],
        "damage": history.damage,
    }


def _ensure_items(watches: list[Watch], user_id: int, outcome: Outcome) -> dict[str, str]:
    """Each video's item id."""
    videos = {watch.video_id: watch for watch in watches}
    videos |= {watch.video_id: watch for watch in watches if watch.title}
    known = _known_items(videos, user_id)
    wanted = [
        watch
        for video, watch in videos.items()
        if video not in known or (watch.title and known[video][1])
    ]
    renamed = [known[watch.video_id][0] for watch in wanted if watch.video_id in known]
    lock_items(Item.with_private.filter(owner=user_id, key__in=renamed), [user_id])
    upsert_items(map(_item, wanted), outcome, owner_id=user_id)
    return {
        video: known[video][0] if video in known else YOUTUBE_PREFIX + video for video in videos
    }


def _known_items(videos: Iterable[str], user_id: int) -> dict[str, tuple[str, bool]]:
    """The item id of each video, and whether it is a private one that still lacks its title.

    A catalog from a file may name a video by its bare id. The last row of a video wins.
    """
    found = sql.rows(
        """SELECT video, key, owner_id IS NOT NULL AND title = %(untitled)s
           FROM unnest(%(videos)b::text[]) video, LATERAL (
               SELECT key, owner_id, title FROM catalog_item
               WHERE key IN (%(prefix)s || video, video) AND title <> ''
               AND (owner_id IS NULL OR owner_id = %(user)s::int8)
               AND (key <> video OR strpos(url, 'youtu') > 0) OFFSET 0) item
           ORDER BY owner_id IS NOT NULL, key <> video""",
        {"videos": list(videos), "prefix": YOUTUBE_PREFIX, "user": user_id, "untitled": UNTITLED},
    )
    return {video: (key, untitled) for video, key, untitled in found}


def _item(watch: Watch) -> ItemRecord:
    return ItemRecord(
        id=YOUTUBE_PREFIX + watch.video_id,
        title=watch.title or UNTITLED,
        description=watch.channel,
        url=f"https://www.youtube.com/watch?v={watch.video_id}",
        is_short=watch.is_short,
        given=frozenset(("description", "url", "is_short")),
    )
