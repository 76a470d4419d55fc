from catalog.admin import categories, editors, events, items, sources, uploads  # noqa: F401
