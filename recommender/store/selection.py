"""Which items a request's filters and a reader's preferences let through."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from accounts import sql
from catalog.categories import find_categories
from recommender.requests import Options
from recommender.store.state import State

# A reader is taken to read the languages of this many of their latest items.
LANGUAGE_MEMORY = 200
# With fewer in a known language, they may read the catalog's commonest one too.
FEWEST_TO_TELL = 3


@dataclass(frozen=True, slots=True)
class Selection:
    categories: tuple[str, ...] = ()
    muted_categories: tuple[int, ...] = ()
    muted_sources: tuple[int, ...] = ()
    languages: tuple[str, ...] = ()
    hide_shorts: bool = False
    tags: tuple[str, ...] = ()
    since: float | None = None  # Unix seconds

    @classmethod
    def of(cls, state: State, options: Options) -> "Selection":
        choices = state.choices
        return cls(
            options.categories,
            choices.muted_categories,
            choices.muted_sources,
            # A reader would rather see a title too short to tell than miss it.
            options.languages or (choices.languages and ("", *choices.languages)),
            options.hide_shorts or choices.hide_shorts,
            options.tags,
            _oldest_allowed(options),
        )

    def conditions(self) -> tuple[str, dict[str, Any]]:
        """SQL over an item's columns for all but the categories, which `category_sizes` names."""
        tests = {
            "sources": ("coalesce(source_id, 0) <> ALL(%(sources)s::int8[])", self.muted_sources),
            "languages": ("language = ANY(%(languages)b::text[])", self.languages),
            "tags": ("tags && %(tags)b::text[]", self.tags),
            "shorts": ("is_short <> %(shorts)s", self.hide_shorts),
            "since": ("published >= to_timestamp(%(since)s)", self.since),
        }
        used = {name: test for name, test in tests.items() if test[1]}
        values = {name: list(v) if isinstance(v, tuple) else v for name, (_, v) in used.items()}
        return " AND ".join(["servable", *(text for text, _ in used.values())]), values


def _oldest_allowed(options: Options) -> float | None:
    """Moves in small steps, so that counts and pages can be cached in between."""
    if options.max_age is None:
        return None
    step = min(60, options.max_age / 100)
    return math.ceil((time.time() - options.max_age) / step) * step


@lru_cache(maxsize=1024)
def category_sizes(version: str, selection: Selection) -> dict[int, int]:
    """How many items each allowed category has. Counted once for each version of the catalog."""
    named = set(find_categories(selection.categories).values()) if selection.categories else None
    sizes: Counter[int] = Counter()
    for category, source, language, short, count in _counts(
        version, Selection(tags=selection.tags, since=selection.since)
    ):
        if (
            (named is None or category in named)
            and category not in selection.muted_categories
            and source not in selection.muted_sources
            and (not selection.languages or language in selection.languages)
            and not (short and selection.hide_shorts)
        ):
            sizes[category] += count
    return dict(sizes)


@lru_cache(maxsize=1)
def has_duplicates(version: str) -> bool:
    return sql.rows("SELECT EXISTS (SELECT FROM catalog_item WHERE duplicate_of_id > 0)")[0][0]


@lru_cache(maxsize=1)
def catalog_languages(version: str) -> tuple[str, ...]:
    """The commonest first."""
    sizes: Counter[str] = Counter()
    for _, _, language, _, count in _counts(version, Selection()):
        sizes[language] += count
    return tuple(language for language, _ in sizes.most_common() if language)


def languages_read(state: State) -> tuple[str, ...]:
    """The reader's languages and the unknown one, or nothing if that would filter nothing."""
    offered = catalog_languages(state.catalog_version)
    if len(offered) < 2 or not state.history_version:
        return ()
    found = sql.rows(
        f"""SELECT (SELECT language FROM catalog_item WHERE id = item_id)
            FROM (SELECT item_id FROM catalog_event WHERE user_id = %(user)s::int8 AND type <> 3
                  ORDER BY timestamp DESC LIMIT {LANGUAGE_MEMORY}) event""",
        {"user": state.user_id},
    )
    known = [language for (language,) in found if language in offered]
    read = {*known, offered[0]} if len(known) < FEWEST_TO_TELL else set(known)
    return ("", *sorted(read)) if known and len(read) < len(offered) else ()


@lru_cache(maxsize=64)
def _counts(version: str, selection: Selection) -> list[tuple[Any, ...]]:
    """One scan serves every reader's mutes and languages."""
    conditions, values = selection.conditions()
    return sql.rows(
        f"""SELECT category_id, source_id, language, is_short, count(*) FROM catalog_item
            WHERE {conditions} GROUP BY 1, 2, 3, 4 ORDER BY 1""",
        values,
    )
