from catalog.models import uploads  # noqa: F401
from catalog.models.aliases import CategoryAlias
from catalog.models.events import Event
from catalog.models.items import CatalogVersion, Category, Embedding, Item
from catalog.models.sources import Source

__all__ = ["CatalogVersion", "Category", "CategoryAlias", "Embedding", "Event", "Item", "Source"]
