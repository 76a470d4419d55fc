"""The page that a reader would get now, with its scores. Nothing is recorded or cached."""

from dataclasses import dataclass, replace

from catalog.models import Item
from recommender import planning
from recommender.cache import Coming
from recommender.engine.arrays import Floats
from recommender.engine.pipeline import Entry, Page
from recommender.engine.pool import Pool
from recommender.placing import place
from recommender.positions import Position
from recommender.requests import Options
from recommender.store.cards import WORDING, Card, load_cards
from recommender.store.state import load_state


@dataclass(frozen=True, slots=True)
class Previewed:
    page: Page
    rows: list[tuple[Card, float | None]]  # a pinned item has no score
    candidates: int


def preview(user_id: int | None, options: Options) -> Previewed:
    position = Position(load_state(user_id), options)
    request = planning.page_request(position)
    scores: dict[int, float] = {}

    def score(pool: Pool) -> Floats:
        found = request.strategy.score(pool)
        scores.clear()  # a wider search may follow, and the page comes from the last
        scores.update(zip(pool.items.ids.tolist(), found.tolist(), strict=True))
        return found

    watched = replace(request, strategy=replace(request.strategy, score=score), count=1)
    [built] = planning.build(position, watched)
    page = place(Coming(built, None), position)
    rows = [(card, scores.get(card.pk)) for card in _without_private_titles(page.entries)]
    return Previewed(page, rows, len(scores))


def _without_private_titles(entries: list[Entry]) -> list[Card]:
    named = Item.with_private.filter(pk__in=[entry.about for entry in entries if entry.about])
    private = set(named.exclude(owner=None).values_list("pk", flat=True))
    wording = {entry.item: WORDING[entry.reason] for entry in entries if entry.about in private}
    return [
        replace(card, reason=wording[card.pk].format(category=card.category, title="(private)"))
        if card.pk in wording
        else card
        for card in load_cards(entries)
    ]
