from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created

# A filtered HNSW scan must go on until it has enough rows. Prepared statements keep one plan,
# because planning a page's search takes longer than running it.
SESSION_SETTINGS = """
    SET hnsw.iterative_scan = relaxed_order;
    SET hnsw.ef_search = 80;
    SET plan_cache_mode = force_generic_plan;
    SET jit = off
"""


def configure_session(connection: Any, **kwargs: Any) -> None:
    connection.connection.execute(SESSION_SETTINGS)


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        connection_created.connect(configure_session)
