"""A category for an item that has none: the site's own if one fits, or else a built-in topic."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

Vectors = NDArray[np.float32]

TOPICS = {
    name: phrases.split("; ")
    for name, phrases in tomllib.loads(
        Path(__file__).with_name("topics.toml").read_text("utf-8")
    ).items()
}
BEST_PHRASE_SHARE = 0.3  # the rest of a topic's score is the cosine to the mean of its phrases
NEIGHBOURS = 32
RIDGE = 0.3
# The site's categories fit an item that has an example this close, and closer than any topic,
CLOSE = 0.42
# or one of the same topic among its nearest few.
NEAREST_FEW = 3
RELATED = 0.15
ROWS_AT_ONCE = 256

_WORD = re.compile(r"\w\w+")


def terms(title: str, tags: Sequence[str]) -> list[str]:
    """A channel's or a series' name says much about a category, and the encoder blurs it."""
    words = _WORD.findall(" ".join([title, *tags]).lower())
    return list({*words, *(f"#{tag.lower()}" for tag in tags)}) or [title]


class Topics:
    def __init__(self, encode: Callable[[Sequence[str]], Vectors]) -> None:
        self._phrases = encode([phrase for phrases in TOPICS.values() for phrase in phrases])
        self._starts = np.cumsum([0, *map(len, TOPICS.values())])[:-1]
        sums = np.add.reduceat(self._phrases, self._starts)
        self._centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def scores(self, vectors: Vectors) -> Vectors:
        """In the shape (vectors, topics)."""
        best = np.maximum.reduceat(vectors @ self._phrases.T, self._starts, axis=1)
        return BEST_PHRASE_SHARE * best + (1 - BEST_PHRASE_SHARE) * vectors @ self._centres.T


class Categoriser:
    """Learns from examples, which are items that people have given a category."""

    def __init__(
        self, topics: Topics, vectors: Vectors, words: Sequence[list[str]], names: Sequence[str]
    ) -> None:
        self._topics, self._vectors = topics, vectors
        self._names, self._labels = np.unique(np.array(names, object), return_inverse=True)
        if names:
            self._example_topics = topics.scores(vectors).argmax(axis=1)
            self._tfidf = TfidfVectorizer(analyzer=list, dtype=np.float32)
            self._words = self._tfidf.fit_transform(words)
            self._by_word = self._words.T.tocsr()

    def choose(self, vectors: Vectors, words: Sequence[list[str]]) -> list[str]:
        """A category's name for each item, given its vector and its `terms`."""
        parts = [slice(row, row + ROWS_AT_ONCE) for row in range(0, len(vectors), ROWS_AT_ONCE)]
        return [name for part in parts for name in self._choose(vectors[part], words[part])]

    def _choose(self, vectors: Vectors, words: Sequence[list[str]]) -> list[str]:
        scores = self._topics.scores(vectors)
        chosen = np.array(list(TOPICS), object)[scores.argmax(axis=1)]
        if len(self._names):
            cosines = vectors @ self._vectors.T
            shared = (self._tfidf.transform(words) @ self._by_word).toarray()
            likeness = np.maximum(cosines, 0) ** 2 + shared
            for row in np.flatnonzero(self._fits(cosines, scores)):
                chosen[row] = self._vote(likeness[row])
        return chosen.tolist()

    def _fits(self, cosines: Vectors, scores: Vectors) -> NDArray[np.bool_]:
        few = _largest(cosines, NEAREST_FEW)
        nearest = np.take_along_axis(cosines, few, axis=1)
        same_topic = self._example_topics[few] == scores.argmax(axis=1, keepdims=True)
        close = nearest.max(axis=1) >= np.maximum(CLOSE, scores.max(axis=1))
        return close | (same_topic & (nearest >= RELATED)).any(axis=1)

    def _vote(self, likeness: Vectors) -> str:
        """Kernel ridge regression on the neighbours, so that ten alike do not count ten times."""
        near = _largest(likeness, NEIGHBOURS)
        vectors, words = self._vectors[near], self._words[near]
        among = (vectors @ vectors.T) ** 2 + (words @ words.T).toarray()
        weights = np.linalg.solve(among + RIDGE * np.eye(len(near)), likeness[near])
        return self._names[np.bincount(self._labels[near], weights).argmax()]


def _largest(values: Vectors, count: int) -> NDArray[np.int64]:
    count = min(count, values.shape[-1])
    return np.argpartition(values, -count, axis=-1)[..., -count:]
