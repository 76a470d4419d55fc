"""The strategies: each is one configuration of the pipeline."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from recommender.engine import novelty, retrieval, scoring
from recommender.engine.arrays import Floats
from recommender.engine.blend import Spread
from recommender.engine.candidates import Lookup
from recommender.engine.pool import Pool
from recommender.engine.situation import Situation

NEWCOMER_SPREAD = Spread(crowding_similar=0.1, crowding_novel=0.1, likeness=0.3)


@dataclass(frozen=True, slots=True)
class Strategy:
    retrieve: Callable[[Situation, float], list[Lookup]]
    score: Callable[[Pool], Floats]
    preference: Callable[[Pool, Floats], float] | None = None  # without one, every item is in S
    blend: Callable[[float], float] = lambda preference: preference  # λ
    spread: Callable[[Pool], Spread | None] = lambda pool: None
    order: Literal["rank", "greedy", "max_separation"] = "rank"
    personal: bool = False  # reads the history
    social: bool = False  # reads co-visits
    reasons: tuple[str, ...] = ("trending", "popular", "recent")  # when no personal one holds

    @property
    def separated(self) -> bool:
        return self.order != "rank"


def odds(share: float) -> float:
    return share / (1 - share)


def _paper_preference(pool: Pool, scores: Floats) -> float:
    request, habits = pool.situation.request, pool.situation.habits
    if habits is None:
        return novelty.UNKNOWN_READER
    return request.site.paper_preference(habits, request.reader)


def _adaptive_preference(pool: Pool, scores: Floats) -> float:
    situation = pool.situation
    request, habits = situation.request, situation.habits
    if habits is None:
        return novelty.UNKNOWN_READER
    predicted = request.site.adaptive_preference(habits, situation.boredom, request.reader)
    if situation.split_by_category and len(pool):
        predicted = request.site.with_offer(predicted, scores, pool.novel, habits)
    return novelty.corrected(predicted, request.shown_novel_share)


def _adaptive_spread(pool: Pool) -> Spread:
    """Keep to the topic of a reader who has settled on one, and widen S for one who wanders.

    On a quiet site likeness is all that speaks for an item, so categories give the variety.
    """
    habits, quiet = pool.situation.habits, pool.quiet
    if habits is None:
        return NEWCOMER_SPREAD
    return Spread(
        crowding_similar=0.025 * novelty.wandering(habits) ** 2 + 0.025 * quiet,
        crowding_novel=0.025 + 0.05 * quiet,
        likeness=0.35 - 0.2 * quiet,
    )


STRATEGIES = {
    "adaptive": Strategy(
        retrieval.adaptive,
        scoring.learned,
        _adaptive_preference,
        blend=odds,
        spread=_adaptive_spread,
        order="max_separation",
        personal=True,
        social=True,
    ),
    "paper": Strategy(
        retrieval.paper, scoring.paper, _paper_preference, order="greedy", personal=True
    ),
    "newest": Strategy(retrieval.newest, lambda pool: pool.items.published, reasons=("recent",)),
    "popular": Strategy(
        retrieval.popular, lambda pool: pool.items.popularity, reasons=("popular",)
    ),
}
