"""What a replay found, as figures, a table of text and a file of pages."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TextIO

from recommender.engine.arrays import Floats, Ints
from recommender.evaluation.dataset import Dataset
from recommender.evaluation.metrics import estimate, ratio

HIT, NOVEL_HIT = "hit rate", "hit rate, unfamiliar"
DISTANCE, COVERAGE, NOVEL_SHARE = "adjacent distance", "coverage", "novel share"
START_R2, START_BIAS = "R², session start", "predicted - taken"
NEXT_R2 = "R², next item"
BASELINES = ("popular", "trending", "co-visitation")

Table = list[list[str]]  # the first row is the heading
Measures = dict[str, dict[str, Floats]]  # by contender and by measure; see `Bootstrap`


@dataclass(frozen=True)
class Report:
    dataset: Dataset
    split: float
    queries: Ints  # rows of the log
    pages: dict[str, list[Ints]]  # by contender, a page for each query
    page_measures: Measures
    novel_share_taken: Floats
    session_starts: int
    preference_measures: Measures
    calibration: dict[str, Floats]

    def summary(self) -> str:
        log = self.dataset.log
        readers = len(set(log.users[self.queries].tolist()))
        return (
            f"{len(self.dataset.ids):,} items and {len(log):,} events. The test period starts on "
            f"{datetime.fromtimestamp(self.split, UTC):%Y-%m-%d %H:%M} UTC, with "
            f"{len(self.queries):,} queries from {readers:,} readers and {self.session_starts:,} "
            f"session starts. Of items taken, {estimate(self.novel_share_taken):.3f} were in an "
            "unfamiliar category. Brackets hold 95% intervals over readers."
        )

    def comparisons(self) -> dict[str, Floats]:
        """`adaptive` against each thing that it should beat, paired by reader."""
        pages, preferences = self.page_measures, self.preference_measures
        ours = pages["adaptive"]
        found = {}
        peers = [name for name in pages if name.startswith("implicit") and "+" not in name]
        for rivals in filter(None, (peers, BASELINES, ["paper"], ["adaptive, λ fixed"])):
            best = max(rivals, key=lambda name: pages[name][HIT][0])
            found[f"{HIT} / {best}"] = ratio(ours[HIT], pages[best][HIT])
        for rival in ("relevance alone", "adaptive, λ fixed"):
            found[f"{NOVEL_HIT} / {rival}"] = ratio(ours[NOVEL_HIT], pages[rival][NOVEL_HIT])
        found["novel share served - taken"] = ours[NOVEL_SHARE] - self.novel_share_taken
        start = preferences["adaptive"][START_R2]
        found[f"{START_R2} - paper"] = start - preferences["paper"][START_R2]
        if estimate(preferences["paper"][START_R2]).low > 0:
            found[f"{START_R2} / paper"] = ratio(start, preferences["paper"][START_R2])
        for part in ("HSMM", "incongruity"):
            name = f"adaptive, no {part}"
            for measure in (HIT, NEXT_R2):
                found[f"{measure}, added by {part}"] = ours[measure] - pages[name][measure]
            found[f"{START_R2}, added by {part}"] = start - preferences[name][START_R2]
        return found

    def tables(self) -> dict[str, Table]:
        comparisons = {name: {"value": value} for name, value in self.comparisons().items()}
        return {
            "Pages of 10": table("strategy", self.page_measures),
            "Novelty preference at the start of a session": table(
                "model", self.preference_measures
            ),
            "Adaptive compared": table("measure", comparisons),
        }

    def text(self) -> str:
        parts = (f"{title}\n{aligned(rows)}" for title, rows in self.tables().items())
        return "\n\n".join([self.summary(), *parts])

    def write_pages(self, stream: TextIO) -> None:
        """One JSON line for each query and strategy."""
        stream.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in self.page_lines())

    def page_lines(self) -> Iterator[dict[str, object]]:
        data = self.dataset
        keys = dict(zip(data.ids.tolist(), data.item_keys, strict=True))
        for query, event in enumerate(self.queries):
            for name, pages in self.pages.items():
                yield {
                    "strategy": name,
                    "user": data.user_keys[data.log.users[event]],
                    "timestamp": _timestamp(data.log.times[event]),
                    "item": keys[data.log.items[event]],
                    "page": [keys[item] for item in pages[query].tolist()],
                }


def table(corner: str, measures: Measures) -> Table:
    columns = list(dict.fromkeys(column for row in measures.values() for column in row))
    return [[corner, *columns]] + [
        [name, *(f"{estimate(row[column]):.3f}" if column in row else "-" for column in columns)]
        for name, row in measures.items()
    ]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _timestamp(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat().replace("+00:00", "Z")
