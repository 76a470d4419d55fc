"""The geometry of the dashboard's charts, which templates draw as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# The plotting area of a line chart, within the template's view box.
WIDTH, HEIGHT = 420, 220


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    text: str
    length: float  # percent
    series: str


@dataclass(frozen=True, slots=True)
class Line:
    series: str
    points: list[tuple[float, float, str]]  # x, y and what to say of the point


@dataclass(frozen=True, slots=True)
class LineChart:
    lines: list[Line]
    levels: list[tuple[float, str]]  # y and its label
    marks: list[tuple[float, str]]  # x and its label


def bars(rows: Sequence[tuple[str, float, str, str]], full: float | None = None) -> list[Bar]:
    """From (label, value, text, series). The longest fills its row, unless `full` is given."""
    full = full or max((value for _, value, _, _ in rows), default=0) or 1
    return [
        Bar(label, text, round(100 * value / full, 1), series)
        for label, value, text, series in rows
    ]


def line_chart(labels: Sequence[str], values: Mapping[str, Sequence[float | None]]) -> LineChart:
    """Each series has one value for each label, or None where it has none."""
    top = round_up(max((value or 0 for row in values.values() for value in row), default=0))
    xs = [round(WIDTH * place / max(len(labels) - 1, 1), 1) for place in range(len(labels))]

    def y(value: float) -> float:
        return round(HEIGHT * (1 - value / top), 1)

    lines = [
        Line(
            series,
            [
                (x, y(value), f"{series}, {label}: {value:.2f}")
                for x, label, value in zip(xs, labels, row, strict=True)
                if value is not None
            ],
        )
        for series, row in values.items()
    ]
    levels = [(y(level), f"{level:g}") for level in (0, top / 2, top)]
    marks = list(zip(xs, labels, strict=True))[:: -math.ceil(len(labels) / 7)]
    return LineChart(lines, levels, marks)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10 and so on, at any power of ten."""
    if value <= 0:
        return 1
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in (1, 2, 5, 10) if step * unit >= value)
