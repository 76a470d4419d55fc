"""The nine numbers that describe how one reader, or a population, gets bored."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.hsmm_gaps import LOCATIONS, SCALES
from recommender.engine.hsmm_stays import SHAPES, STAY_SCALES, stay_table


class State(NamedTuple):
    location: float  # of the logistic log gap; exp(location) is the median gap in seconds
    scale: float
    stay_shape: float  # of the Gamma that counts the gaps in one stay
    stay_scale: float


STATES = ("sensitized", "bored")


@dataclass(frozen=True)
class Parameters:
    initial_bored: float  # the probability that a category's first gap is in boredom
    sensitized: State
    bored: State

    def __post_init__(self) -> None:
        limits = [(0.0, 1.0), *[LOCATIONS, SCALES, SHAPES, STAY_SCALES] * 2]
        for (name, value), (low, high) in zip(self.to_numbers().items(), limits, strict=True):
            if not low <= value <= high:
                raise ValueError(f"{name} must be between {low} and {high}, not {value}")

    def to_numbers(self) -> dict[str, float]:
        return {"initial_bored": float(self.initial_bored)} | {
            f"{name}_{field}": float(value)
            for name in STATES
            for field, value in zip(State._fields, getattr(self, name), strict=True)
        }

    @classmethod
    def from_numbers(cls, numbers: Mapping[str, float]) -> Self:
        states = (State(*[numbers[f"{name}_{key}"] for key in State._fields]) for name in STATES)
        return cls(numbers["initial_bored"], *states)

    @cached_property
    def states(self) -> Floats:
        """(2, 4): a row for each state, as the kernels take them."""
        return np.array([self.sensitized, self.bored], dtype=np.float64)

    @cached_property
    def stays(self) -> Floats:
        return stay_table(self.states)


# Broad on purpose: visits minutes apart for a few items, then a break of about a day.
DEFAULT = Parameters(
    initial_bored=0.5,
    sensitized=State(location=math.log(240), scale=0.8, stay_shape=1.0, stay_scale=4.0),
    bored=State(location=math.log(86_400), scale=1.2, stay_shape=1.0, stay_scale=2.0),
)
