"""What is known of a reader and of the site at the start of a request."""

import logging
from dataclasses import dataclass
from functools import lru_cache

import orjson

from accounts import sql
from recommender.engine.models import ReaderModel, SiteModel, shipped_site_model

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class State:
    user_id: int | None  # None for a guest
    history_version: int
    catalog_version: str
    site_version: int
    tally_version: int

    @property
    def stamp(self) -> str:
        """Changes whenever pages built before could be wrong."""
        return f"{self.history_version}:{self.catalog_version}:{self.site_version}"


def load_state(user_id: int | None) -> State:
    versions = sql.rows(
        """SELECT coalesce(
               (SELECT history_version FROM recommender_profile WHERE user_id = %(user)s::int8), 0),
               (SELECT token::text FROM catalog_catalogversion), parameters_version, tally_version
           FROM recommender_sitestate""",
        {"user": user_id},
    )
    return State(user_id, *versions[0])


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
    return SiteModel.from_numbers(orjson.loads(numbers)) if numbers else shipped_site_model()
