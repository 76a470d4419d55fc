"""The byte layouts in which arrays and pages cross to PostgreSQL and Redis.

A query packs its rows into one value with PostgreSQL's big-endian `send` functions, and NumPy
reads that in place. Decoding row by row would take most of a page's time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from accounts import sql
from catalog.embed import DIMENSIONS
from recommender.engine.arrays import Floats, Ints, Vectors
from recommender.engine.pipeline import Entry, Page
from recommender.engine.tally import CO_VISIT_KINDS, HALF_LIVES

POSTGRES_EPOCH = 946_684_800_000_000  # the start of 2000, in Unix microseconds
TREND = np.dtype((">f8", (len(HALF_LIVES),)))
NEIGHBOUR = np.dtype([("other", ">i8"), ("weights", ">f8", (CO_VISIT_KINDS,))])
HALFVEC = np.dtype([("dimensions", ">i2"), ("unused", ">i2"), ("values", ">f2", (DIMENSIONS,))])


@dataclass(frozen=True)
class Layout:
    aggregate: str  # the SQL that packs all rows
    dtype: np.dtype

    def read(self, source: str, parameters: dict[str, Any]) -> np.ndarray:
        """Rows of `SELECT ... source`, in no set order."""
        packed = sql.rows(f"SELECT {self.aggregate} {source}", parameters)[0][0]
        return np.frombuffer(packed or b"", self.dtype)


def layout(**columns: tuple[str, Any]) -> Layout:
    """Each column is the SQL for its bytes, and their NumPy type."""
    row = " || ".join(expression for expression, _ in columns.values())
    dtype = np.dtype([(name, kind) for name, (_, kind) in columns.items()])
    return Layout(f"string_agg({row}, ''::bytea)", dtype)


def integer(column: str) -> tuple[str, str]:
    return f"int8send({column})", ">i8"


def real(column: str) -> tuple[str, str]:
    return f"float8send({column})", ">f8"


def moment(column: str) -> tuple[str, str]:
    """For `unix_seconds`. PostgreSQL's own conversion takes longer than reading the row."""
    return f"timestamptz_send({column})", ">i8"


def unix_seconds(moments: Ints) -> Floats:
    return (moments + POSTGRES_EPOCH) / 1e6


def vector(column: str) -> tuple[str, np.dtype]:
    return f"halfvec_send({column})", HALFVEC


def vector_text(values: Vectors) -> str:
    return orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def pack_page(page: Page) -> bytes:
    entries = [(entry.item, entry.kind, entry.reason, entry.about) for entry in page.entries]
    return orjson.dumps([entries, float(page.novelty_preference), float(page.blend), page.last])


def unpack_page(packed: bytes) -> Page:
    entries, *rest = orjson.loads(packed)
    return Page([Entry(*entry) for entry in entries], *rest)
