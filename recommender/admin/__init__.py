from recommender.admin import comparisons, dashboard, experiments, preview, profiles  # noqa: F401
