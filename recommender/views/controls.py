"""What the controls above the feed offer. Most of it changes only with the catalog."""

from functools import lru_cache
from typing import Any

from django.utils.safestring import SafeString

from accounts.models import Preferences
from recommender import readers
from recommender.discovery import topics
from recommender.engine.modes import Mode
from recommender.store.selection import catalog_languages
from recommender.store.state import load_state
from recommender.views.rendering import fragment

CHIPS = 30  # the largest categories; the filter form has the rest


def context(chosen: Preferences, category: str = "") -> dict[str, Any]:
    state = load_state(chosen.pk)
    version, muted = state.catalog_version, state.choices.muted_categories
    return {
        "mode": _mode(state.user_id, state.history_version, version),
        "chips": _chips(version, muted, category),
        "all_topics": topics(version) if len(topics(version)) > CHIPS else [],
        "languages": sorted({*languages(version), *chosen.languages}),
    }


def languages(version: str) -> frozenset[str]:
    """The languages to choose from. One alone is no choice."""
    known = catalog_languages(version)
    return frozenset(known if len(known) > 1 else ())


@lru_cache(maxsize=256)
def _chips(version: str, muted: tuple[int, ...], category: str) -> SafeString:
    offered = [topic for topic in topics(version) if topic.pk not in muted]
    largest = sorted(offered, key=lambda topic: -topic.size)[:CHIPS]
    others = [t.name for t in offered if t in largest and t.name.lower() != category.lower()]
    return fragment("chips", category=category, others=others)


@lru_cache(maxsize=4096)
def _mode(user_id: int | None, history_version: int, catalog_version: str) -> Mode | None:
    """Worked out once for each pair of versions."""
    return readers.reader_mode(load_state(user_id))
