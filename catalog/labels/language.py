"""An item's language. A wrong one keeps it from its readers, so a doubtful one stays unknown."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from catalog.labels.words import WORD, prose

CHARACTERS = 400
FEWEST_WORDS = 4
FEWEST_OTHER_LETTERS = 6  # some scripts put no space between words
SURE = 0.8
# The model takes Aragonese to be as likely as Spanish, which leaves it unsure of most titles.
WIDELY_PUBLISHED = re.compile(
    "ar|bg|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|nl|no|pl|pt|ro|ru|sk|sr|sv|th|tr"
    "|uk|vi|zh"
)
ODDS_OF_THE_REST = 0.2
GUESSES = 8

_NOT_LATIN = re.compile(r"[^\W\d_a-z\u00aa-\u02af\u1e00-\u1eff]")


def detect_language(title: str, description: str) -> str:
    """An ISO 639-1 code, or "" if the text does not tell."""
    text = prose(f"{title}. {description}", CHARACTERS).lower()
    words = WORD.findall(text)
    latin, other_letters = _NOT_LATIN.subn("", text)
    if len(words) < FEWEST_WORDS and other_letters < FEWEST_OTHER_LETTERS:
        return ""
    language = _likeliest(text)
    # One name in another script can outweigh all the rest.
    has_a_few = 0 < other_letters < sum(map(len, words)) / 3
    return "" if has_a_few and _likeliest(latin) != language else language


def _likeliest(text: str) -> str:
    ranked = _identifier().rank(text)[:GUESSES]
    odds = {code: p if WIDELY_PUBLISHED.match(code) else p * ODDS_OF_THE_REST for code, p in ranked}
    unranked = 1 - sum(p for _, p in ranked)
    best = max(odds, key=odds.__getitem__)
    return best if odds[best] >= SURE * (sum(odds.values()) + unranked) else ""


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The others are mostly dialects, whose readers know them by their language's code.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
