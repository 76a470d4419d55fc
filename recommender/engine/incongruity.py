"""How out of place an item's tags are among each other (Shandhilya and Srivastava, 2.2)."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from recommender.engine.arrays import Floats, Vectors

DEVIATIONS = 2.0
# Two tags are equally far from each other, so neither can stand out.
FEWEST_TAGS = 3
MOST_TAGS = 64
# `surprise` is halved for an item with this many concepts.
HALF_TRUSTED = 6

_CONCEPT = re.compile(r"[^\W\d_]{2,24}(?:[ '&-]{1,3}[^\W\d_]{1,24}){0,3}")


def incongruity(distances: Floats) -> float:
    """The share of tags that lie far from the rest, given the distances between them."""
    return float(np.mean(_deviations(distances) > DEVIATIONS))


def surprise(distances: Floats) -> float:
    """Incongruity with a soft threshold, which breaks ties, and shrunk when tags are few."""
    count = len(distances)
    anomalous = 1 / (1 + np.exp(-3 * (_deviations(distances) - DEVIATIONS)))
    return float(min(anomalous.sum(), 1.0) * count / (count + HALF_TRUSTED))


def score_items(
    tag_lists: Sequence[Sequence[str]], encode: Callable[[list[str]], Vectors]
) -> tuple[Floats, Floats]:
    """Each item's incongruity and surprise."""
    tagged = [_distinct(tags) for tags in tag_lists]
    concepts = [[tag for tag in tags if _CONCEPT.fullmatch(tag)] for tags in tagged]
    needed = sorted({tag for tags in tagged + concepts if len(tags) >= FEWEST_TAGS for tag in tags})
    rows = {tag: row for row, tag in enumerate(needed)}
    vectors = encode(needed) if needed else np.empty((0, 0), np.float32)

    def scores(measure: Callable[[Floats], float], lists: list[list[str]]) -> Floats:
        result = np.zeros(len(lists))
        for item, tags in enumerate(lists):
            if len(tags) >= FEWEST_TAGS:
                own = vectors[[rows[tag] for tag in tags]].astype(np.float64)
                result[item] = measure(1 - own @ own.T)
        return result

    return scores(incongruity, tagged), scores(surprise, concepts)


def _distinct(tags: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (tag.strip().casefold() for tag in tags))))[:MOST_TAGS]


def _deviations(distances: Floats) -> Floats:
    """How many standard deviations each tag's mean distance lies above the median."""
    means = (distances.sum(axis=1) - distances.diagonal()) / (len(distances) - 1)
    ordered = np.sort(means)
    median = (ordered[len(means) // 2] + ordered[(len(means) - 1) // 2]) / 2
    return (means - median) / max(means.std(), 1e-6)
