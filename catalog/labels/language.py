"""An item's language. A wrong one keeps it from its readers, so a doubtful one stays unknown."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from catalog.labels.words import WORD, prose

CHARACTERS = 400
FEWEST_WORDS = 4
FEWEST_OTHER_LETTERS = 6  # some scripts put no space between words
# Below this many words, a name from another language can decide the whole.
SENTENCE = 12
SURE, SURE_OF_A_SENTENCE = 0.9, 0.7

_NOT_LATIN = re.compile(r"[^\W\d_a-z\u00aa-\u02af\u1e00-\u1eff]")


def detect_language(title: str, description: str) -> str:
    """An ISO 639-1 code, or "" if the text does not tell."""
    text = prose(f"{title}. {description}", CHARACTERS).lower()
    words = WORD.findall(text)
    other = len(_NOT_LATIN.findall(text))
    short = len(words) < SENTENCE
    if len(words) < FEWEST_WORDS and other < FEWEST_OTHER_LETTERS:
        return ""
    if short and 0 < other < sum(map(len, words)) / 3:
        return ""
    language, probability = _identifier().classify(text)
    return language if probability >= (SURE if short else SURE_OF_A_SENTENCE) else ""


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The others are mostly dialects, whose readers know them by their language's code.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
