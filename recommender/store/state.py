"""What is known of a reader and of the site at the start of a request."""

import logging
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson

from accounts import sql
from catalog.ingest import apply_schedules
from recommender.engine.models import ReaderModel, SiteModel, shipped_site_model

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Choices:
    """The preferences that shape a page."""

    novelty: float | None = None
    languages: tuple[str, ...] = ()
    hide_shorts: bool = False
    interests: tuple[int, ...] = ()
    muted_categories: tuple[int, ...] = ()
    muted_sources: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class State:
    user_id: int | None  # None for a visitor who has done nothing yet
    history_version: int
    catalog_version: str
    site_version: int
    tally_version: int
    experiment: int | None  # the running one
    arms: list[str] | None  # its two strategies
    choices: Choices

    @property
    def stamp(self) -> str:
        """Changes whenever pages built before could be wrong."""
        choices = zlib.crc32(orjson.dumps([self.choices, self.experiment]))
        return f"{self.history_version}:{self.catalog_version}:{self.site_version}:{choices}"


def load_state(user_id: int | None) -> State:
    [(overdue, chosen, *versions)] = sql.rows(
        """SELECT next_change_at <= clock_timestamp(),
               (SELECT json_build_array(novelty, languages, hide_shorts, interests,
                                        muted_categories, muted_sources)::text
                FROM accounts_preferences WHERE user_id = %(user)s::int8),
               coalesce(history_version, 0), token::text, parameters_version, tally_version,
               experiment.id, arms
           FROM recommender_sitestate CROSS JOIN catalog_catalogversion
           LEFT JOIN recommender_profile ON user_id = %(user)s::int8
           LEFT JOIN (SELECT id, ARRAY[strategy_a, strategy_b] AS arms
                      FROM recommender_experiment WHERE running) experiment ON true""",
        {"user": user_id},
    )
    if overdue:
        apply_schedules()
        return load_state(user_id)
    values: list[Any] = [tuple(v) if type(v) is list else v for v in orjson.loads(chosen or "[]")]
    versions.append(Choices(*values))
    return State(user_id, *versions)


def load_reader_model(user_id: int | None) -> ReaderModel | None:
    found = sql.rows(
        """SELECT parameters::text FROM recommender_profile
           WHERE user_id = %(user)s::int8 AND parameters IS NOT NULL""",
        {"user": user_id},
    )
    try:
        return ReaderModel.from_numbers(orjson.loads(found[0][0])) if found else None
    except ValueError as error:
        log.warning("Ignoring the model of user %s until its next refit: %s", user_id, error)
        return None


@lru_cache(maxsize=1)
def load_site_model(version: int) -> SiteModel:
    """Read once for each version."""
    [(numbers,)] = sql.rows("SELECT parameters::text FROM recommender_sitestate")
    try:
        return SiteModel.from_numbers(orjson.loads(numbers)) if numbers else shipped_site_model()
    except ValueError as error:
        log.warning("Using the shipped model until the site has learned again: %s", error)
        return shipped_site_model()
