from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import transaction
from django.urls import reverse

from accounts.keys import create_setup_token
from catalog.models import Item
from catalog.sample import load_sample
from recommender.management.importing import embed_everything
from recommender.models import SiteState
from recommender.warm_up import warm_up_fits, warm_up_pages


class Command(BaseCommand):
    help = "Get the site ready to serve. `./run` does this at every start."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the site's address")

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        if SiteState.objects.filter(prepared=False).exists():
            self._first_start()
        warm_up_pages()
        warm_up_fits()
        if token := create_setup_token():
            link = (settings.PUBLIC_URL or url) + reverse("create_admin", args=[token])
            self.stdout.write(f"Create the admin account with this one-time link:\n  {link}")

    def _first_start(self) -> None:
        if settings.SAMPLE_CATALOG:
            self._say("Downloading the encoder (90 MB) and embedding the sample catalog")
            with transaction.atomic():
                if not Item.objects.exists():
                    load_sample()
            embed_everything()
        SiteState.objects.update(prepared=True)
        self._say("Compiling the model (about a minute, once)")

    def _say(self, step: str) -> None:
        self.stderr.write(f"{step}...", style_func=str)
