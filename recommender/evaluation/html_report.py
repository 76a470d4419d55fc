"""A report as one HTML file, with its plots inside."""

import io
from html import escape

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from recommender.evaluation.metrics import estimate
from recommender.evaluation.report import DISTANCE, HIT, NOVEL_HIT, Report, Table

OURS, OTHERS = "#c2410c", "#64748b"
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1e293b; background: white;
       max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
div { overflow-x: auto } svg { max-width: 100%; height: auto } figure { margin: 1.5rem 0 }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #e2e8f0; text-align: left;
         white-space: nowrap }
"""
LIMITS = (
    "A replayed log shows whether a page held what the reader took next. "
    "It cannot show what they would have done with another feed."
)


def render(report: Report) -> str:
    plots = {
        "Hit rates and adjacent distance, with 95% intervals.": _measures(report),
        "The novel share predicted at a session's start, against the share then taken.": (
            _calibration(report)
        ),
    }
    body = [f"<h1>Replay of a log</h1><p>{escape(report.summary())}</p><p>{LIMITS}</p>"]
    body += [
        f"<figure>{_svg(figure)}<figcaption>{escape(caption)}</figcaption></figure>"
        for caption, figure in plots.items()
    ]
    body += [f"<h2>{escape(title)}</h2>{_table(rows)}" for title, rows in report.tables().items()]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Replay of a log</title>'
        f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style>'
        f"{''.join(body)}</html>"
    )


def _table(rows: Table) -> str:
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in rows[0])
    lines = "".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in rows[1:]
    )
    return f"<div><table><tr>{head}</tr>{lines}</table></div>"


def _measures(report: Report) -> Figure:
    measures = report.page_measures
    names = sorted(measures, key=lambda name: measures[name][HIT][0])
    figure = Figure((11, 1 + 0.28 * len(names)), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    for axes, measure in zip(panels, (HIT, NOVEL_HIT, DISTANCE), strict=True):
        found = [estimate(measures[name][measure]) for name in names]
        colours = [OURS if name == "adaptive" else OTHERS for name in names]
        axes.barh(names, np.nan_to_num([one.value for one in found]), color=colours)
        axes.hlines(names, [one.low for one in found], [one.high for one in found], "black")
        _label(axes, measure)
    return figure


def _calibration(report: Report) -> Figure:
    figure = Figure((5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="black", label="perfect")
    for name, colour in (("paper", OTHERS), ("adaptive", OURS)):
        axes.plot(*report.calibration[name].T, "o-", color=colour, label=name)
    axes.set_ylabel("share taken")
    axes.legend(frameon=False)
    _label(axes, "share predicted")
    return figure


def _label(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.spines[["top", "right"]].set_visible(False)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "semfeed"}):
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return text.getvalue()[text.getvalue().index("<svg") :]
