"""All that is worked out from an item's own text. Nothing here touches the database."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

from catalog import embed
from recommender.engine.arrays import Vectors
from recommender.engine.incongruity import score_items
from recommender.indexing.texts import Text

log = logging.getLogger(__name__)


class Result(NamedTuple):
    text: Text
    vector: Vectors
    tags: list[str]
    language: str
    incongruity: float
    surprise: float


@dataclass(frozen=True)
class Analysis:
    results: list[Result]
    errors: dict[int, str]

    def __len__(self) -> int:
        return len(self.results) + len(self.errors)


def analyse(texts: list[Text], model: str) -> Analysis:
    """One item that breaks the encoder must not hold up the others."""
    with embed.using(model):
        embed.encoder()  # failing to load is no item's fault
        try:
            return Analysis(_results(texts), {})
        except ImportError:
            raise
        except Exception as error:
            if len(texts) == 1:
                log.exception("Could not embed item %s", texts[0].pk)
                return Analysis([], {texts[0].pk: repr(error)})
    half = len(texts) // 2
    first, second = analyse(texts[:half], model), analyse(texts[half:], model)
    return Analysis(first.results + second.results, first.errors | second.errors)


def _results(texts: list[Text]) -> list[Result]:
    tags, languages = zip(*map(_labels, texts), strict=True)
    vectors = embed.encode([embed.item_text(t.title, t.description, t.tags) for t in texts])
    incongruity, surprise = score_items(tags, embed.encode_tags)
    columns = texts, vectors, tags, languages, incongruity.tolist(), surprise.tolist()
    return [Result(*row) for row in zip(*columns, strict=True)]


def _labels(text: Text) -> tuple[list[str], str]:
    """What an editor has emptied stays empty."""
    # Imported late, as the web process has no use for their word lists.
    from catalog.labels.keywords import extract_keywords
    from catalog.labels.language import detect_language

    tags, language = text.tags, text.language
    if not language and "language" not in text.edited:
        language = detect_language(text.title, text.description)
    if not tags and "tags" not in text.edited:
        tags = extract_keywords(text.title, text.description, language)
    return tags, language
