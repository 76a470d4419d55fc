"""Thin Celery wrappers."""

SECONDS_BETWEEN_RUNS: dict[str, float] = {}
