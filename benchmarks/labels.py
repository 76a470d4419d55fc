"""How often automatic categories agree with a catalog's own, when those are hidden.

    python -m benchmarks.labels FILE...

A fifth of the items, picked by a hash of their ids, is the test. The rest are the examples, and
are all that settings were chosen on.
"""

import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from catalog import embed
from catalog.formats.items import read_items
from catalog.formats.records import ItemRecord
from catalog.labels.categories import Categoriser, Topics, Vectors, terms

FEW = 300


def load(file: Path) -> list[ItemRecord]:
    records = (row for row in read_items(file) if isinstance(row, ItemRecord))
    return [item for item in records if item.category not in (None, "Uncategorized")]


def accuracies(items: list[ItemRecord], vectors: Vectors, topics: Topics) -> dict[str, float]:
    names = np.array([item.category for item in items], object)
    words = np.array([terms(item.title, item.tags or ()) for item in items] + [None], object)[:-1]
    hashes = np.array([zlib.crc32(item.id.encode()) for item in items])
    test, examples = np.flatnonzero(hashes % 5 == 0), np.flatnonzero(hashes % 5)

    def guess(taught: np.ndarray, asked: np.ndarray) -> list[str]:
        known = vectors[taught], words[taught].tolist(), names[taught].tolist()
        return Categoriser(topics, *known).choose(vectors[asked], words[asked].tolist())

    # A topic has another name than the catalog's, so it counts as the category that it most often
    # meets among the examples. With examples, a topic is simply a wrong answer.
    meetings: dict[str, Counter[str]] = defaultdict(Counter)
    for topic, name in zip(guess(examples[:0], examples), names[examples], strict=True):
        meetings[topic][name] += 1
    meaning = {topic: met.most_common(1)[0][0] for topic, met in meetings.items()}
    few = examples[np.argsort(hashes[examples])[:FEW]]
    guesses = {
        f"{len(examples):,} examples": guess(examples, test),
        f"{len(few):,} examples": guess(few, test),
        "topics alone": [meaning.get(topic, "") for topic in guess(examples[:0], test)],
        "largest category": [Counter(names[examples]).most_common(1)[0][0]] * len(test),
    }
    return {way: float(np.mean(names[test] == np.array(found))) for way, found in guesses.items()}


def main(files: list[str]) -> None:
    topics = Topics(embed.encode)
    for file in files:
        items = load(Path(file))
        texts = [embed.item_text(item.title, item.description, item.tags) for item in items]
        print(file)
        for way, accuracy in accuracies(items, embed.encode(texts), topics).items():
            print(f"  {way:<20}{accuracy:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
