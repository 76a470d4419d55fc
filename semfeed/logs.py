"""Keeping secrets and histories out of the logs."""

import logging
import re

# PostgreSQL quotes the values of a row that it refuses.
_ROW_VALUES = re.compile(r"^(DETAIL|CONTEXT|LINE \d+):.*", re.MULTILINE)


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        # A path may hold a one-time token or the item that someone opened. Its route does not.
        request = getattr(record, "request", None)
        if match := getattr(request, "resolver_match", None):
            text = text.replace(request.path, f"/{match.route}")  # type: ignore[union-attr]
        return _ROW_VALUES.sub(r"\1: (withheld)", text)
