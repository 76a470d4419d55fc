"""Prints the checks that need no real log.

    python -m recommender.evaluation.checks [DIR ...]

For each folder's items.csv: the shape of a fresh site's pages, and the closed-loop simulation.
With no folder: a replay of the simulated news site.
"""

import sys
import time
from dataclasses import astuple
from pathlib import Path

import numpy as np

from catalog.embed import encode
from recommender.engine.strategies import STRATEGIES
from recommender.evaluation import synthetic
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.evaluate import evaluate
from recommender.evaluation.folders import read_folder
from recommender.evaluation.fresh_site import FreshSite, page_shapes
from recommender.evaluation.report import Table, aligned
from recommender.evaluation.simulation import TEMPERAMENTS, VISITS, simulate

READERS = 12


def shapes_table(dataset: Dataset) -> Table:
    rows = [["fresh site", "novelty preference", "first category", "second", "categories"]]
    for name in ("adaptive", "paper"):
        for case, shape in page_shapes(dataset, STRATEGIES[name]).items():
            rows.append([f"{name}, {case}", *(f"{value:.2f}" for value in astuple(shape))])
    return rows


def loop_table(dataset: Dataset) -> Table:
    """Mean novel shares, and the range over readers in the last 20 visits."""
    site = FreshSite(dataset)
    periods = [f"visits {at + 1}-{at + 20}" for at in range(0, VISITS, 20)]
    rows = [["simulated readers", *periods, "range"]]
    for name, temperament in TEMPERAMENTS.items():
        runs = [
            simulate(site, STRATEGIES["adaptive"], temperament, seed) for seed in range(READERS)
        ]
        fifths = np.reshape(runs, (READERS, -1, 20)).mean(axis=2)
        spread = f"{fifths[:, -1].min():.2f}-{fifths[:, -1].max():.2f}"
        rows.append([name, *(f"{share:.2f}" for share in fifths.mean(axis=0)), spread])
    return rows


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        catalog = read_folder(Path(folder), encode, time.time())
        print(folder, aligned(shapes_table(catalog)), aligned(loop_table(catalog)), sep="\n\n")
    if len(sys.argv) == 1:
        print("A simulated news site", evaluate(synthetic.news_log()).text(), sep="\n\n")
