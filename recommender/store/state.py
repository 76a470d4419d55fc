"""What is known of a reader and of the site at the start of a request."""

import logging
import zlib
from dataclasses import dataclass
from functools import lru_cache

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
    overdue, *versions, chosen, novelty, languages, shorts, interests, categories, sources = (
        sql.rows(
            """SELECT next_change_at <= clock_timestamp(), coalesce(history_version, 0), token::text,
                  parameters_version, tally_version, experiment.id, arms,
                  chosen.user_id, novelty, languages, hide_shorts, interests, muted_categories,
                  muted_sources
           FROM recommender_sitestate CROSS JOIN catalog_catalogversion
           LEFT JOIN recommender_profile profile ON profile.user_id = %(user)s::int8
           LEFT JOIN accounts_preferences chosen ON chosen.user_id = %(user)s::int8
           LEFT JOIN (SELECT id, ARRAY[strategy_a, strategy_b] AS arms
                      FROM recommender_experiment WHERE running) experiment ON true""",
            {"user": user_id},
        )[0]
    )
    if overdue:
        apply_schedules()
        return load_state(user_id)
    choices = Choices()
    if chosen:
        lists = map(tuple, (interests, categories, sources))
        choices = Choices(novelty, tuple(languages), shorts, *lists)
    return State(user_id, *[*versions, choices])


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
