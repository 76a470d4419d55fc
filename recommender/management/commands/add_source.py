from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from catalog.fetch import FetchError
from catalog.formats.feeds.addresses import YOUTUBE_FEEDS, feed_address
from catalog.formats.feeds.documents import ListOfFeeds
from catalog.formats.feeds.subscriptions import MAX_BYTES, Subscription
from catalog.formats.items import MAX_CATEGORY
from catalog.formats.values import label
from catalog.models import Source
from catalog.sources import subscribing
from catalog.sources.downloads import download
from catalog.sources.polling import Poller, claim
from catalog.sources.results import Report, record
from recommender.management.importing import embed_everything

LIST_SUFFIXES = (".opml", ".csv", ".xml")


class Command(BaseCommand):
    help = "Subscribe the catalog to feeds. Their items can be served when this returns."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source",
            metavar="URL_OR_OPML",
            help="the address of a feed, site or YouTube channel; "
            "or an OPML file, or Takeout's subscriptions.csv",
        )
        parser.add_argument("--category", default="", help="for the items of the new sources")
        parser.add_argument(
            "--ignore-folders", action="store_true", help="make no categories of OPML folders"
        )

    def handle(self, *args: Any, source: str, **options: Any) -> None:
        self.use_folders = not options["ignore_folders"]
        try:
            self.category = label(options["category"], "The category", MAX_CATEGORY)
            reports = self._add_file(source) if _is_file(source) else self._add_address(source)
        except OSError as error:
            raise CommandError(f"Cannot read {source}: {error.strerror}.") from None
        except (FetchError, ValueError) as error:
            raise CommandError(f"{str(error).rstrip('.')}. Nothing was added.") from None
        for report in reports:
            self._print(report)
        embed_everything()

    def _add_address(self, typed: str) -> Iterable[Report]:
        url = feed_address(typed)
        # A live channel's feed fails now and then, so a failure is no reason to refuse it.
        if url.startswith(YOUTUBE_FEEDS) or Source.objects.filter(url=url).exists():
            return Poller().poll(self._subscribe(url))
        try:
            found = download(Source(url=url))
        except ListOfFeeds as listed:
            return self._add_list(listed.data)
        return [record(source, found) for source in self._subscribe(found.url)]

    @transaction.atomic
    def _subscribe(self, url: str) -> list[Source]:
        is_new = subscribing.subscribe([Subscription(url, folder=self.category)]).added
        self.stdout.write(f"{'Subscribed' if is_new else 'Already subscribed'} to {url}")
        return self._claim([url])

    def _claim(self, urls: list[str]) -> list[Source]:
        """The sources to fetch now. One that was stopped stays so."""
        sources = Source.objects.filter(url__in=urls)
        for source in sources.filter(active=False):
            self.stdout.write(f"{source}: stopped. Make it active in the admin to fetch it again.")
        active = sources.filter(active=True)
        claim(active)
        return list(active)

    def _add_file(self, name: str) -> Iterable[Report]:
        with Path(name).open("rb") as stream:
            return self._add_list(stream.read(MAX_BYTES + 1))

    @transaction.atomic
    def _add_list(self, data: bytes) -> Iterable[Report]:
        urls, outcome = subscribing.subscribe_to_list(
            data, use_folders=self.use_folders, category=self.category
        )
        for error in outcome.errors:
            self.stderr.write(f"Line {error.row}: {error.message}.")
        if not urls:
            raise ValueError("No line has a usable address")
        self.stdout.write(subscribing.summary(outcome))
        return Poller().poll(self._claim(urls))

    def _print(self, report: Report) -> None:
        if report.error:
            retry = " Workers will try again." if report.source.active else ""
            self.stderr.write(f"{report.source}: {report.error}{retry}")
        else:
            items = report.items
            self.stdout.write(f"{report.source}: {items.added:,} added, {items.updated:,} updated.")


def _is_file(typed: str) -> bool:
    if "://" in typed:
        return False
    path = Path(typed)
    could_be_host = len(path.parts) > 1 and "." in path.parts[0]
    is_named_so = path.suffix.lower() in LIST_SUFFIXES and not could_be_host
    return path.exists() or is_named_so or typed.startswith(("/", "."))
