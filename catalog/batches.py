from collections.abc import Iterable, Iterator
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
