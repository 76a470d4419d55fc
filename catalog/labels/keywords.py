"""Keywords that stand in for tags."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import stopwordsiso

from catalog.labels.words import WORD, prose

KEYWORDS = 6
CHARACTERS = 1000
LETTERS = range(3, 25)
LONGEST_NAME = 3  # words
TITLE_WEIGHT = 3
NAME_WEIGHT = 1.5
# These say what kind of item it is, or ask for something, and nothing of its subject.
FILLER = (
    "official video audio episode subscribe channel feat speaker speakers talk called including"
)
UNSPACED = {"ja", "zh", "th", "km", "lo", "my"}
UNSPACED_LETTERS = 8


def extract_keywords(title: str, description: str, language: str) -> list[str]:
    """The words and names that the text leans on most, in lower case and best first."""
    scores: dict[str, float] = defaultdict(float)
    for text, weight in ((title, TITLE_WEIGHT), (description, 1)):
        # A title may capitalise every word, and German does every noun.
        plain = text is title or language == "de"
        for place, term in enumerate(_terms(prose(text, CHARACTERS), language, plain)):
            # Long words are the rarer ones, and a text names its subject early.
            rarity = NAME_WEIGHT if " " in term else min(len(term), 9) / 9
            scores[term] += weight * rarity / (1 + place / 40)
    chosen: list[str] = []
    stems: set[str] = set()
    for term in sorted(scores, key=scores.__getitem__, reverse=True):
        own = {word.removesuffix("s")[:7] for word in term.split()}
        if not own <= stems:
            chosen.append(term)
            stems |= own
        if len(chosen) == KEYWORDS:
            break
    return chosen


def _terms(text: str, language: str, plain: bool) -> Iterator[str]:
    """Single words, and runs of capitalised ones such as "New Zealand"."""
    stop_words = _stop_words(language)
    run: list[str] = []
    end = 0
    for match in WORD.finditer(text):
        word = match[0].lower().replace("’", "'").removesuffix("'s")
        goes_on = text[end : match.start()] == " "
        end = match.end()
        is_clause = language in UNSPACED and not word.isascii() and len(word) > UNSPACED_LETTERS
        is_word = len(word) in LETTERS and not is_clause
        telling = is_word and word not in stop_words
        # A stop word counts as part of a name unless it opens a sentence.
        naming = not plain and match[0][0].isupper() and (telling or (is_word and goes_on))
        if run and not (naming and goes_on):
            yield from _as_name(run, stop_words)
            run = []
        if naming:
            run.append(word)
        elif telling:
            yield word
    yield from _as_name(run, stop_words)


def _as_name(run: list[str], stop_words: frozenset[str]) -> list[str]:
    telling = [word for word in run if word not in stop_words]
    return [" ".join(run)] if telling and len(run) <= LONGEST_NAME else telling


@cache
def _stop_words(language: str) -> frozenset[str]:
    """English turns up in every language's titles. An unknown one may be any common one."""
    languages = [language] if language else ["de", "es", "fr", "it", "pt"]
    return frozenset(stopwordsiso.stopwords(["en", *languages])) | set(FILLER.split())
