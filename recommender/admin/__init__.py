from recommender.admin import (  # noqa: F401
    comparisons,
    dashboard,
    experiments,
    preview,
    profiles,
    users,
)
