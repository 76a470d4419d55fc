"""Fitting a ranker: a softmax over the very candidates that a page would be chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.ranker import CONDITIONS, Ranker

BATCH = 32
STEPS = 1500
MOST_EPOCHS = 20
LEARNING_RATE = 0.02
# The pull towards the starting weights, and of the hidden layer towards zero, over all choices.
PENALTY, HIDDEN_PENALTY = 3.0, 4.0


@dataclass(frozen=True, slots=True)
class Choice:
    """The candidates at one moment, and which was taken."""

    signals: Vectors
    taken: int


@dataclass(frozen=True, slots=True)
class _Batch:
    signals: Vectors
    starts: Ints
    owners: Ints  # the choice that each row belongs to
    taken: Ints

    @classmethod
    def of(cls, choices: Sequence[Choice]) -> "_Batch":
        sizes = np.array([len(choice.signals) for choice in choices])
        starts = np.cumsum(sizes) - sizes
        return cls(
            np.concatenate([choice.signals for choice in choices], dtype=np.float32),
            starts,
            np.repeat(np.arange(len(choices)), sizes),
            starts + [choice.taken for choice in choices],
        )

    def chances(self, scores: Floats) -> Floats:
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owners])
        return odds / np.add.reduceat(odds, self.starts)[self.owners]


def loss(ranker: Ranker, choices: Sequence[Choice]) -> float:
    """The mean negative log chance that the ranker gave to what was taken."""
    total = 0.0
    for first in range(0, len(choices), BATCH):
        batch = _Batch.of(choices[first : first + BATCH])
        total -= np.log(batch.chances(ranker.scores(batch.signals))[batch.taken] + 1e-12).sum()
    return total / len(choices)


def train(
    choices: Sequence[Choice],
    prior: Floats,
    units: int,
    blind: Sequence[int] = (),
    positive: Sequence[int] = (),
) -> Ranker:
    """Adam from the `prior` weights, with `units` hidden units, ignoring the signals in `blind`.

    A signal that the choices never show, such as a dislike, keeps its prior weight. Those
    in `positive` never count against an item.
    """
    rng = np.random.default_rng(0)
    used = np.any([choice.signals.any(axis=0) for choice in choices], axis=0)
    used[list(blind)] = False
    prior = prior.astype(np.float32)
    prior[:, list(blind)] = 0
    first = (prior, rng.normal(0, 0.2, (len(used), units)) * used[:, None], *np.zeros((2, units)))
    parts: list[np.ndarray] = [np.array(part, np.float32) for part in first]
    ranker = Ranker(*parts)
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    rising = list(positive)
    size = min(BATCH, len(choices))
    steps = min(STEPS, MOST_EPOCHS * len(choices) // size)
    for step in range(1, steps + 1):
        batch = _Batch.of([choices[row] for row in rng.integers(len(choices), size=size)])
        weights, hidden, bias, output = _gradient(ranker, batch)
        slopes = (
            weights * used + PENALTY / len(choices) * (ranker.weights - prior),
            hidden * used[:, None] + HIDDEN_PENALTY / len(choices) * ranker.hidden,
            bias,
            output + HIDDEN_PENALTY / len(choices) * ranker.output,
        )
        rate = LEARNING_RATE * (1 - step / steps) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-6)
        always, in_session, quiet = ranker.weights
        always[rising], quiet[rising] = np.maximum([always[rising], quiet[rising]], 0)
        in_session[rising] = np.maximum(in_session[rising], -always[rising])
    rounded = (getattr(ranker, part.name).astype(np.float64).round(5) for part in fields(Ranker))
    return Ranker(*rounded)


def _gradient(ranker: Ranker, batch: _Batch) -> tuple[Floats, Floats, Floats, Floats]:
    signals = batch.signals
    activations = ranker.activations(signals)
    errors = batch.chances(ranker.scores(signals, activations))
    errors[batch.taken] -= 1
    errors /= len(batch.starts)
    # Without the floor, tiny chances become denormal numbers, which are very slow.
    errors[np.abs(errors) < 1e-12] = 0
    passed = (activations > 0) * errors[:, None]
    return (
        np.vstack([errors, errors * signals[:, CONDITIONS].T]) @ signals,
        signals.T @ passed * ranker.output,
        np.ones_like(errors) @ passed * ranker.output,
        errors @ activations,
    )
