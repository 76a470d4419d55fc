"""Wherever the pieces end, a document reads as it would in one go."""

import io
import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats import json_scanner
from catalog.formats.documents import document_values
from catalog.formats.records import FormatError
from tests.formats.damage import damaged, seeded

LIST = rb'[{"a": [1.5e+10, null], "b": "\ud83d\ude00 \" ]"},' + b"\n -Infinity, 1234567.25e-3, []]"


def read(text, piece):
    with patch.object(json_scanner, "PIECE", piece):
        return [value for _, value in document_values(io.StringIO(text), len(text), "items")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LIST.decode(), json.loads(LIST)),
        ('{"a": [1], "b": {}, "c": 2, "data": [3], "items": [4, 5], "z": 0}', [4, 5]),
        ('{"items": [1], "data": [2], "items": null}', [2]),
        ('{"videos": [1]}', [1]),
        ('{"title": "a", "tags": ["b"]}', [{"title": "a", "tags": ["b"]}]),
        (" [ ] ", []),
    ],
)
def test_documents(text, expected):
    for piece in range(1, len(text) + 2):
        assert read(text, piece) == expected


@seeded
@given(damaged(LIST), st.integers(1, 30))
def test_a_mistake_is_found_at_its_place(data, piece):
    text = f"[{data[1:].decode(errors='replace')}"
    try:
        expected = json.loads(text)
    except json.JSONDecodeError as error:
        with pytest.raises(FormatError, match=rf"line {error.lineno} column {error.colno}\."):
            read(text, piece)
    else:
        assert read(text, piece) == expected
