from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from accounts import sql
from catalog import embed
from catalog.models import Embedding
from recommender.indexing import reembedding
from recommender.management.importing import progress


class Command(BaseCommand):
    help = "Embed every item again with the encoder in SEMFEED_ENCODER. The site keeps serving."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        model = settings.ENCODER
        with sql.exclusive(reembedding.LOCK, wait=False) as held:
            if not held:
                raise CommandError("Another reembed is running.")
            try:
                with progress("Embedding", total=reembedding.remaining(model)) as bar:
                    reembedding.reembed(model, bar.update)
            except embed.EncoderUnavailable as error:
                raise CommandError(error) from None
        self.stdout.write(f"{Embedding.objects.count():,} items are embedded with {model}.")
