"""Numbers as positions, in percent of a chart's width and height. Templates draw them."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.habits import Visits
from recommender.insights import Spacing

ROWS, COLUMNS = 10, 60
SMALLEST_DOT, LARGEST_DOT = 3.5, 9.0  # pixels


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    category_id: int
    visits: int
    dots: list[tuple[float, float]]  # position and radius


@dataclass(frozen=True, slots=True)
class Line:
    points: str
    scale: tuple[int, ...]  # percentages, from the top down


def timeline(visits: Visits, names: dict[int, str]) -> list[Row]:
    """A row for each of the most visited categories, and one for all the rest."""
    span = max(float(np.ptp(visits.times)), 1.0)
    columns = ((visits.times - visits.times[0]) / span * (COLUMNS - 1)).round().astype(int)
    counts = np.zeros((len(visits.categories), COLUMNS), int)
    np.add.at(counts, (visits.codes, columns), 1)
    order = np.argsort(-counts.sum(axis=1), kind="stable")
    ids = visits.categories[order[:ROWS]].tolist()
    rows = [
        (names.get(pk) or "No category", pk, counts[code])
        for pk, code in zip(ids, order, strict=False)
    ]
    if len(order) > ROWS:
        rows.append(("All the rest", 0, counts[order[ROWS:]].sum(axis=0)))
    busiest = max(4, *(int(row.max()) for _, _, row in rows))
    return [Row(name, pk, int(row.sum()), _dots(row, busiest)) for name, pk, row in rows]


def line(shares: Floats) -> Line:
    top = next(top for top in (20, 50, 100) if 100 * shares.max() <= top)
    places = zip(np.linspace(0, 100, len(shares)), 100 * shares / top, strict=True)
    return Line(" ".join(f"{x:.1f},{100 - 100 * y:.1f}" for x, y in places), (top, top // 2, 0))


def bars(spacing: Spacing) -> list[list[dict[str, float]]]:
    """The bars of the order shown and of the ranked order, on one scale from zero."""
    top = max(1.0, spacing.shown.max(), spacing.ranked.max())
    width = 100 / len(spacing.shown)
    return [
        [
            {
                "x": round((place + 0.12) * width, 2),
                "width": round(0.76 * width, 2),
                "y": round(100 - 100 * distance / top, 2),
                "distance": distance,
            }
            for place, distance in enumerate(distances.tolist())
        ]
        for distances in (spacing.shown, spacing.ranked)
    ]


def time_labels(first: float, middle: float, last: float) -> list[tuple[datetime, str]]:
    """Three moments for an axis, each with how exactly to write it."""
    exactness = "time" if last - first < 3 * 86400 else "date"
    return [(datetime.fromtimestamp(moment, UTC), exactness) for moment in (first, middle, last)]


def _dots(counts: np.ndarray, busiest: int) -> list[tuple[float, float]]:
    columns = np.flatnonzero(counts)
    growth = np.sqrt((counts[columns] - 1) / (busiest - 1))
    radii = SMALLEST_DOT + (LARGEST_DOT - SMALLEST_DOT) * growth
    positions = 100 * columns / (COLUMNS - 1)
    return list(zip(positions.round(1).tolist(), radii.round(1).tolist(), strict=True))
