"""Making new and edited items ready to serve: their vectors, scores and missing labels."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from django.db import connection

from catalog import embed
from catalog.models import Item
from recommender.indexing import categorising, space
from recommender.indexing.analysis import Analysis, analyse
from recommender.indexing.saving import save
from recommender.indexing.texts import BATCH, Text, next_batch

LOCK = "embedding"
# While one batch is saved and one is in the encoder, a third has its Python work done.
AHEAD = 2


def waiting() -> int:
    return Item.with_private.filter(needs_embedding=True).count()


def load_encoder() -> None:
    """The one that made the stored vectors, whatever the setting says now."""
    with embed.using(space.model_in_use()):
        embed.encoder()


def embed_waiting(progress: Callable[[int], object] = lambda count: None) -> None:
    """Embed until nothing waits, private items first and then the newest. Callers hold LOCK."""
    model = space.model_in_use()
    done = 0
    with embed.using(model):
        while True:
            done += _embed_queue(model, progress)
            if not categorising.categorise_some(model):
                break
    space.restore_index()
    if done > BATCH:
        # Plans made for a small catalog are wrong for a large one.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE catalog_item, catalog_embedding")


def _embed_queue(model: str, progress: Callable[[int], object]) -> int:
    done, examples_wait = 0, True
    for analysis in _analysed(model):
        if not done and len(analysis) == BATCH:
            space.drop_index_for_a_first_load()
        examples_wait = examples_wait and categorising.examples_wait()
        save(analysis, model, examples_wait)
        progress(len(analysis))
        done += len(analysis)
    if done:
        categorising.reconsider()
    return done


def _analysed(model: str) -> Iterator[Analysis]:
    """The encoder works on the coming batches while the caller saves this one."""
    coming: deque[tuple[list[Text], Future[Analysis]]] = deque()
    with ThreadPoolExecutor(AHEAD) as threads:
        while True:
            texts = next_batch([text.pk for batch, _ in coming for text in batch])
            if not texts and not coming:
                return
            if len(texts) < BATCH and not coming:
                yield analyse(texts, model)  # there is nothing to overlap it with
                continue
            if texts:
                coming.append((texts, threads.submit(analyse, texts, model)))
            if len(coming) > AHEAD or not texts:
                yield coming.popleft()[1].result()
