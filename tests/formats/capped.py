"""A program that reads the files named on its input with little memory, and prints each answer."""

import os
import resource
import sys
from pathlib import Path

import catalog.formats.workbook  # noqa: F401 (once, and not in each fork)
from catalog.formats.feeds.documents import read_feed
from catalog.formats.feeds.pages import advertised_feeds
from catalog.formats.feeds.subscriptions import read_subscriptions
from catalog.formats.items import read_items
from catalog.formats.records import FormatError, RowError
from catalog.formats.takeout.history import read_history

CAP = 400 * 2**20  # with Python and the libraries, which take about a fifth
URL = "https://a.example/"
READERS = {
    "table": read_items,
    "feed": lambda path: read_feed(path.read_bytes(), URL).entries,
    "page": lambda path: advertised_feeds(path.read_bytes(), URL),
    "list": lambda path: read_subscriptions(path.read_bytes()),
    "history": lambda path: read_history(path.open("rb"), now=2e9).watches,
    "too much": lambda path: bytes(CAP),
}


def answer(path):
    try:
        rows = list(READERS[path.name](path))
    except FormatError as error:
        return str(error)
    except Exception as error:
        return f"Crashed with {type(error).__name__}"
    return next((row.message for row in rows if isinstance(row, RowError)), f"{len(rows)} read")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    for line in sys.stdin:
        if not os.fork():  # so that no input is short of memory because of an earlier one
            print(ascii(answer(Path(line.rstrip("\n")))), flush=True)
            os._exit(0)
        if status := os.wait()[1]:
            print(f"Crashed with status {status}", flush=True)
