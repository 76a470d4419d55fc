"""A page's entries with the text that readers see, read afresh for every request."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from accounts import sql
from catalog.sample import KEY_PREFIX
from recommender.engine.pipeline import Entry
from recommender.engine.reasons import REASONS

WORDING = REASONS | {"pinned": "Pinned by the editors", "listed": ""}


@dataclass(frozen=True, slots=True)
class Card:
    pk: int
    id: str
    title: str
    description: str
    category: str
    tags: list[str]
    url: str
    thumbnail: str
    published_at: datetime | None
    language: str
    is_short: bool
    category_id: int
    source_id: int | None
    source: str | None  # its title
    kind: str
    reason: str

    @property
    def is_sample(self) -> bool:
        return self.id.startswith(KEY_PREFIX)


def load_cards(entries: Sequence[Entry]) -> list[Card]:
    """In the order given, leaving out items that have been hidden or removed."""
    found = sql.rows(
        """SELECT place, item.id, key, title, description, name, tags, url, thumbnail, published_at,
                  language, is_short, category_id, source_id,
                  (SELECT title FROM catalog_source WHERE id = source_id),
                  (SELECT title FROM catalog_item WHERE id = about)
           FROM unnest(%(items)s::int8[], %(about)s::int8[])
                WITH ORDINALITY AS entry (item_id, about, place),
           LATERAL (SELECT * FROM catalog_item WHERE id = item_id AND servable OFFSET 0) item,
           LATERAL (SELECT name FROM catalog_category WHERE id = category_id OFFSET 0) category
           ORDER BY place""",
        {
            "items": sql.array(entry.item for entry in entries),
            "about": sql.array(entry.about or 0 for entry in entries),
        },
    )
    cards = []
    for place, *columns, about_title in found:
        entry, category = entries[place - 1], columns[4]
        # The private item that a reason names may have gone since.
        wording = WORDING["pick" if entry.about and about_title is None else entry.reason]
        reason = wording.format(category=category or "the catalog", title=about_title)
        columns += [entry.kind, reason]
        cards.append(Card(*columns))
    return cards
