"""What is learned about a site and about each reader, and its form as plain numbers."""

import json
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from recommender.engine import novelty
from recommender.engine.arrays import Bools, Floats
from recommender.engine.boredom import ADAPTIVE_CENSOR, PAPER_CENSOR, Boredom
from recommender.engine.habits import SESSION_GAP, Habits
from recommender.engine.hsmm import Parameters
from recommender.engine.logistic import Logistic
from recommender.engine.ranker import Ranker

# Raise it whenever a feature or a signal changes, since stored numbers then mean something else.
VERSION = 1
SHIPPED = Path(__file__).with_name("shipped.json")

# There is an HSMM for each strategy, and a regression for `paper`, for `adaptive` at a session's
# start, and for `adaptive` within one. Those two are then weighed against the candidates on offer.
CENSORS = {"paper": PAPER_CENSOR, "adaptive": ADAPTIVE_CENSOR}
REGRESSIONS = ("paper", "start", "within")
# No choice is made faster than this, however close together its events were stamped.
SHORTEST_WAIT = 60.0


@dataclass(frozen=True, slots=True)
class ReaderModel:
    """How one reader differs from the site's population. What is absent is the population's."""

    boredom: dict[str, Parameters] = field(default_factory=dict)
    adjustments: dict[str, Floats] = field(default_factory=dict)  # to each regression
    visits: int = 0  # how many the adjustments were fitted on

    def to_numbers(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "boredom": {name: fit.to_numbers() for name, fit in self.boredom.items()},
            "adjustments": {name: values.tolist() for name, values in self.adjustments.items()},
            "visits": self.visits,
        }

    @classmethod
    def from_numbers(cls, numbers: dict[str, Any]) -> "ReaderModel":
        _check_version(numbers)
        adjustments = {name: np.array(values) for name, values in numbers["adjustments"].items()}
        return cls(_parameters(numbers["boredom"]), adjustments, numbers["visits"])


@dataclass(frozen=True, slots=True)
class SiteModel:
    boredom: dict[str, Parameters]
    regressions: dict[str, Logistic]
    ranker: Ranker
    offer: Logistic  # on `novelty.offer_features`
    category_shares: dict[int, float]  # of recent traffic, by category id; empty when shipped

    def adaptive_boredom(self, habits: Habits, reader: ReaderModel | None) -> Boredom:
        return self._boredom("adaptive", habits, reader, SHORTEST_WAIT)

    def paper_features(self, habits: Habits, reader: ReaderModel | None) -> Floats:
        # The paper's regression knows only the starts of sessions, so it is asked about one.
        return novelty.paper_features(habits, self._boredom("paper", habits, reader, SESSION_GAP))

    def paper_preference(self, habits: Habits, reader: ReaderModel | None) -> float:
        return self._predict("paper", self.paper_features(habits, reader), reader)

    def adaptive_preference(
        self, habits: Habits, boredom: Boredom, reader: ReaderModel | None
    ) -> float:
        features = novelty.features(habits, boredom, self.category_shares)
        return self._predict("within" if habits.in_session else "start", features, reader)

    def with_offer(self, preference: float, scores: Floats, novel: Bools, habits: Habits) -> float:
        """The chance that the very next item is novel, now that the candidates are known."""
        features = novelty.offer_features(preference, scores, novel, habits.in_session)
        return float(self.offer.predict(features[None])[0])

    def _boredom(
        self, name: str, habits: Habits, reader: ReaderModel | None, soonest: float
    ) -> Boredom:
        parameters = (reader.boredom.get(name) if reader else None) or self.boredom[name]
        return Boredom.of(parameters, habits, CENSORS[name], soonest)

    def _predict(self, name: str, features: Floats, reader: ReaderModel | None) -> float:
        adjustment = reader.adjustments.get(name, 0.0) if reader else 0.0
        return float(self.regressions[name].predict(features[None], adjustment)[0])

    def to_numbers(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "boredom": {name: fit.to_numbers() for name, fit in self.boredom.items()},
            "regressions": {name: _lists(fit) for name, fit in self.regressions.items()},
            "ranker": _lists(self.ranker),
            "offer": _lists(self.offer),
            "category_shares": {str(key): share for key, share in self.category_shares.items()},
        }

    @classmethod
    def from_numbers(cls, numbers: dict[str, Any]) -> "SiteModel":
        _check_version(numbers)
        return cls(
            _parameters(numbers["boredom"]),
            {name: Logistic(**_arrays(fit)) for name, fit in numbers["regressions"].items()},
            Ranker(**_arrays(numbers["ranker"])),
            Logistic(**_arrays(numbers["offer"])),
            {int(key): share for key, share in numbers["category_shares"].items()},
        )


@cache
def shipped_site_model() -> SiteModel:
    """What a new site starts from. `python -m recommender.evaluation.ship` regenerates it."""
    return SiteModel.from_numbers(json.loads(SHIPPED.read_text()))


def _check_version(numbers: dict[str, Any]) -> None:
    if numbers.get("version") != VERSION:
        raise ValueError(f"the model has version {numbers.get('version')!r}, not {VERSION}")


def _parameters(numbers: dict[str, Any]) -> dict[str, Parameters]:
    return {name: Parameters.from_numbers(values) for name, values in numbers.items()}


def _lists(model: Logistic | Ranker) -> dict[str, Any]:
    return {part.name: getattr(model, part.name).tolist() for part in fields(model)}


def _arrays(numbers: dict[str, Any]) -> dict[str, Floats]:
    return {name: np.array(values, np.float64) for name, values in numbers.items()}
