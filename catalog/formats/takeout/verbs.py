"""Takes the verb off a JSON row's title, where it may stand before or after."""

import re
from collections import Counter
from collections.abc import Collection
from os.path import commonprefix

Frame = tuple[str, str]  # what stands before and after a title

# For histories that are too short, or too much alike, to show their own verb.
USUAL: list[Frame] = [
    ("Watched ", ""),
    ("Vous avez regardé ", ""),
    ("Has visto ", ""),
    ("", " angesehen"),
    ("", " を視聴しました"),
]
_ADDRESS = re.compile(r"https://[a-z.]+/watch\?v=[\w-]{11}", re.ASCII)


def bare_titles(sentences: Collection[str], links: Collection[str]) -> dict[str, str]:
    """The title in each of one file's distinct sentences. `links` are its rows' links."""
    frames = _around_addresses(sentences, links)
    fits = {frame: sum(_fits(frame, sentence) for sentence in sentences) for frame in USUAL}
    frames += sorted(filter(fits.__getitem__, USUAL), key=fits.__getitem__, reverse=True)
    rest = [sentence for sentence in sentences if not any(_fits(f, sentence) for f in frames)]
    if len(rest) > 1:
        frames.append(_shared(rest))
    return {sentence: _unframed(sentence, frames) for sentence in sentences}


def _around_addresses(sentences: Collection[str], links: Collection[str]) -> list[Frame]:
    """A private video has its address as its title, which shows exactly what is verb."""
    found = Counter(
        (sentence[: address.start()], sentence[address.end() :])
        for sentence in sentences
        if (address := _ADDRESS.search(sentence)) and address[0] in links
    )
    return [frame for frame, _ in found.most_common(1) if any(frame)]


def _shared(sentences: list[str]) -> Frame:
    """The whole words that all start and end with."""
    backwards = [sentence[::-1] for sentence in sentences]
    return _shared_start(sentences), _shared_start(backwards)[::-1]


def _shared_start(texts: list[str]) -> str:
    text = commonprefix(texts)  # noqa: RUF071 (these are no paths)
    words, space, rest = text.rpartition(" ")
    # Chinese, Japanese and Korean join their verb to the title with no space.
    return text if max(rest, default="") >= "\u2000" else words + space


def _fits(frame: Frame, sentence: str) -> bool:
    before, after = frame
    has_room = len(sentence) > len(before) + len(after)
    return has_room and sentence.startswith(before) and sentence.endswith(after)


def _unframed(sentence: str, frames: list[Frame]) -> str:
    before, after = next((frame for frame in frames if _fits(frame, sentence)), ("", ""))
    return sentence.removeprefix(before).removesuffix(after).strip()
