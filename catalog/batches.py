from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from catalog.formats.records import FormatError, RowError

Record = TypeVar("Record")


def good_batches(
    rows: Iterable[Record | RowError], size: int, errors: list[RowError]
) -> Iterator[list[Record]]:
    """The good rows in batches, with the bad ones put in `errors`."""
    batch: list[Record] = []
    try:
        for row in rows:
            if isinstance(row, RowError):
                errors.append(row)
                continue
            batch.append(row)
            if len(batch) == size:
                yield batch
                batch = []
    except FormatError:
        if batch:
            yield batch  # a file that breaks off keeps the rows before the break
        raise
    if batch:
        yield batch


def read_ahead(rows: Iterator[Record], size: int) -> Iterator[Record]:
    """The same rows, with the next `size` read in a thread while the caller stores the last."""
    with ThreadPoolExecutor(1) as pool:

        def start() -> tuple[list[Record], Future[None]]:
            part: list[Record] = []
            return part, pool.submit(part.extend, islice(rows, size))

        part, reading = start()
        while reading.exception() is None and part:
            ready, (part, reading) = part, start()
            yield from ready
        yield from part  # those before a fault
        reading.result()
