"""The strategies: each is one configuration of the pipeline."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from recommender.engine import novelty, retrieval
from recommender.engine.arrays import Floats
from recommender.engine.blend import Spread
from recommender.engine.candidates import Lookup
from recommender.engine.pool import Pool
from recommender.engine.signals import signals
from recommender.engine.situation import Situation

NEWCOMER_NOISE = 0.7


@dataclass(frozen=True, slots=True)
class Strategy:
    retrieve: Callable[[Situation, float], list[Lookup]]
    score: Callable[[Pool], Floats]
    preference: Callable[[Pool, Floats], float] | None = None  # without one, every item is in S
    blend: Callable[[float], float] = lambda preference: preference  # λ
    spread: Callable[[Situation], Spread | None] = lambda situation: None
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
    if habits.in_session and situation.split_by_category and len(pool):
        predicted = request.site.with_offer(predicted, scores, pool.novel)
    return novelty.corrected(predicted, request.shown_novel_share)


def _paper_scores(pool: Pool) -> Floats:
    """N by incongruity, and S a random draw from the items closest to the history."""
    draw = pool.situation.rng.random(len(pool))
    nearness = np.where(pool.novel, -np.inf, pool.cosines.sum(axis=1))
    matched = np.zeros(len(pool))
    matched[np.argsort(-nearness, kind="stable")[: retrieval.PAPER_SIMILAR]] = 1
    if pool.situation.anchored is None:
        matched[:] = 1
    scores = np.where(pool.novel, pool.items.incongruity + 1e-6 * draw, matched + draw)
    return scores - pool.times_passed_over


def _learned_scores(pool: Pool) -> Floats:
    situation = pool.situation
    scores = situation.request.site.ranker.scores(signals(pool))
    if situation.anchored is None:
        scores += NEWCOMER_NOISE * situation.rng.gumbel(size=len(pool))
    return scores


def _adaptive_spread(situation: Situation) -> Spread:
    """Keep to the topic of a reader who has settled on one, and widen S for one who wanders."""
    wandering = novelty.wandering(situation.habits) if situation.habits else 2.0
    return Spread(0.03 * wandering**2, 0.04, 0.15)


STRATEGIES = {
    "adaptive": Strategy(
        retrieval.adaptive,
        _learned_scores,
        _adaptive_preference,
        blend=odds,
        spread=_adaptive_spread,
        order="max_separation",
        personal=True,
        social=True,
    ),
    "paper": Strategy(
        retrieval.paper, _paper_scores, _paper_preference, order="greedy", personal=True
    ),
    "newest": Strategy(retrieval.newest, lambda pool: pool.items.published, reasons=("recent",)),
    "popular": Strategy(
        retrieval.popular, lambda pool: pool.items.popularity, reasons=("popular",)
    ),
}
