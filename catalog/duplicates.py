"""Folding the copies of a story that feeds bring. Items that a caller sent are never folded.

A trigger puts a copy in the place of an original that is removed or expires.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from accounts import sql
from catalog.labels.stories import SAME_PAGE_COSINE, Entry, same_story
from catalog.sample import KEY_PREFIX

NEIGHBOURS = 12


def find_originals(languages: dict[int, str]) -> dict[int, int]:
    """The original of each copy among some feed entries, given as ids with their languages.

    Their embeddings are stored already. Of two that arrive together, the first is the original.
    """
    cosines: dict[int, dict[int, float]] = defaultdict(dict)
    for pk, neighbour, cosine in _neighbours(languages):
        cosines[pk][neighbour] = cosine
    entries, usable = _load({*cosines, *(pk for near in cosines.values() for pk in near)})
    for pk in entries.keys() & languages.keys():
        entries[pk] = replace(entries[pk], language=languages[pk], original=None)
    undecided = set(cosines)
    originals = {}
    for pk in sorted(cosines):
        near = [entries[neighbour] for neighbour in cosines[pk] if neighbour in entries]
        for other in near:
            original = other.original or other.pk
            if (
                other.pk not in undecided
                and original in usable
                and same_story(entries[pk], other, cosines[pk][other.pk], near)
            ):
                originals[pk] = original
                entries[pk] = replace(entries[pk], original=original)
                break
        undecided.remove(pk)
    return originals


def _neighbours(ids: Collection[int]) -> list[tuple[int, int, float]]:
    """Nearest first. An entry that has copies of its own stays an original."""
    return sql.rows(
        f"""SELECT own.item_id, near.item_id, cosine FROM catalog_embedding own, LATERAL (
                SELECT item_id, -(vector <#> own.vector) AS cosine FROM catalog_embedding
                WHERE NOT private ORDER BY vector <#> own.vector LIMIT {NEIGHBOURS}) near
            WHERE own.item_id = ANY(%(ids)s::int8[]) AND near.item_id <> own.item_id
            AND cosine >= {SAME_PAGE_COSINE}
            AND NOT EXISTS (SELECT FROM catalog_item WHERE duplicate_of_id = own.item_id)
            ORDER BY cosine DESC, near.item_id""",
        {"ids": sql.array(ids)},
    )


def _load(ids: Collection[int]) -> tuple[dict[int, Entry], set[int]]:
    """The entries, and those of their originals that can stand for a story."""
    found = sql.rows(
        """SELECT item.id, item.duplicate_of_id, item.source_id,
                  coalesce((SELECT title FROM catalog_source WHERE id = item.source_id), ''),
                  item.title, left(item.description, 1000), item.url, item.media_url,
                  item.language, item.published,
                  (SELECT id FROM catalog_item WHERE id = coalesce(item.duplicate_of_id, item.id)
                   AND NOT removed AND NOT off_schedule AND NOT starts_with(key, %(sample)s))
           FROM catalog_item item WHERE item.id = ANY(%(ids)s::int8[])""",
        {"ids": sql.array(ids), "sample": KEY_PREFIX},
    )
    return {row[0]: Entry(*row[:-1]) for row in found}, {row[-1] for row in found}
