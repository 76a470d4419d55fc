"""What staff do with sources, by command or in the admin."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog import ingest
from catalog.categories import ensure_categories
from catalog.formats.feeds.subscriptions import Subscription, read_subscriptions, write_opml
from catalog.formats.records import RowError
from catalog.models import Item, Source
from catalog.outcome import Outcome


def subscribe_to_list(
    data: bytes, *, use_folders: bool, category: str = ""
) -> tuple[list[str], Outcome]:
    """Add the feeds of an OPML file or a subscriptions.csv. Returns their addresses too."""
    rows = read_subscriptions(data)
    feeds = [
        replace(row, folder=category or (row.folder if use_folders else ""))
        for row in rows
        if isinstance(row, Subscription)
    ]
    outcome = subscribe(feeds)
    outcome.errors = [row for row in rows if isinstance(row, RowError)]
    return [feed.url for feed in feeds], outcome


@transaction.atomic
def subscribe(feeds: Iterable[Subscription]) -> Outcome:
    """New sources are due at once. Those that exist stay as they are."""
    distinct = {feed.url: feed for feed in reversed(list(feeds))}
    known = set(Source.objects.filter(url__in=distinct).values_list("url", flat=True))
    unknown = [feed for url, feed in reversed(distinct.items()) if url not in known]
    categories = ensure_categories({feed.folder for feed in unknown if feed.folder})
    new = [
        Source(url=feed.url, title=feed.title, category_id=categories.get(feed.folder))
        for feed in unknown
    ]
    Source.objects.bulk_create(new, batch_size=1000, ignore_conflicts=True)
    return Outcome(added=len(new), unchanged=len(known))


def summary(outcome: Outcome) -> str:
    return (
        f"Sources: {outcome.added:,} added, {outcome.unchanged:,} already there, "
        f"{len(outcome.errors):,} skipped."
    )


def export_opml(sources: QuerySet[Source]) -> bytes:
    rows = sources.order_by("category__name", "title", "url")
    return write_opml(
        Subscription(url, title, folder or "", site_url)
        for url, title, folder, site_url in rows.values_list(
            "url", "title", "category__name", "site_url"
        )
    )


def fetch_soon(sources: QuerySet[Source]) -> int:
    return sources.update(active=True, next_poll_at=timezone.now())


def pass_category_on(source: Source, previous_id: int | None) -> None:
    """Give a source's new category to those of its items that no editor has moved."""
    if source.category:
        unmoved = Q(category_is_automatic=True) | Q(category__name="") | Q(category=previous_id)
        ingest.edit_items(Item.objects.filter(unmoved, source=source), category=source.category)
