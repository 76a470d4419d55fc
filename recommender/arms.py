"""Which strategy a request gets."""

import hashlib
from dataclasses import dataclass

from recommender.requests import DEFAULT_STRATEGY, Options
from recommender.store.state import State


@dataclass(frozen=True, slots=True)
class Arm:
    strategy: str
    experiment: int | None = None  # the one that chose it


def side_of(experiment: int, user_id: int) -> int:
    """0 or 1: always the same for a user, and unrelated from one experiment to the next."""
    return hashlib.blake2b(f"{experiment}:{user_id}".encode()).digest()[0] & 1


def arm_for(state: State, options: Options) -> Arm:
    if options.strategy is None and state.user_id and state.experiment and state.arms:
        return Arm(state.arms[side_of(state.experiment, state.user_id)], state.experiment)
    return Arm(options.strategy or DEFAULT_STRATEGY)
