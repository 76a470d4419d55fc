import pytest

from catalog.batches import read_ahead
from catalog.formats.records import FormatError


@pytest.mark.parametrize("count", [0, 3, 4, 9])
def test_reading_ahead_keeps_every_row_before_a_fault(count):
    def breaking():
        yield from range(count)
        raise FormatError

    assert list(read_ahead(iter(range(count)), 4)) == list(range(count))
    rows = []
    with pytest.raises(FormatError):
        rows.extend(read_ahead(breaking(), 4))
    assert rows == list(range(count))
