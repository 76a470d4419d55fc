from catalog.admin import items, sources, uploads  # noqa: F401
