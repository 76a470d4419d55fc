"""Takes the verb off a JSON row's title, where it may stand before or after."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from os.path import commonprefix

Frame = tuple[str, str]  # what stands before and after a title

# For histories that are too short, or too much alike, to show their own verb.
USUAL: list[Frame] = [
    ("Watched ", ""),
    ("Vous avez regardé ", ""),
    ("Has visto ", ""),
    ("Hai guardato ", ""),
    ("Assistiu a ", ""),
    ("Obejrzano: ", ""),
    ("Просмотрено видео ", ""),
    ("Je hebt ", " bekeken"),
    ("", " angesehen"),
    ("", " 을(를) 시청했습니다."),
    ("", " を視聴しました"),
]
_ADDRESS = re.compile(r"https://[a-z.]+/watch\?v=([\w-]{11})", re.ASCII)


def title_reader(sentences: Sequence[str], videos: Iterable[str]) -> Callable[[str], str]:
    """Learns the verbs of one file from each row's sentence and video id."""
    frames = _around_addresses(sentences, videos)
    fits = {frame: sum(_fits(frame, sentence) for sentence in sentences) for frame in USUAL}
    frames += sorted(filter(fits.__getitem__, USUAL), key=fits.__getitem__, reverse=True)
    rest = [sentence for sentence in sentences if not any(_fits(f, sentence) for f in frames)]
    if rest and min(rest) != max(rest):
        frames.append(_shared(rest))
    return partial(_unframed, frames=frames)


def _around_addresses(sentences: Iterable[str], videos: Iterable[str]) -> list[Frame]:
    """A private video has its address as its title, which shows exactly what is verb."""
    found = Counter(
        (sentence[: address.start()], sentence[address.end() :])
        for sentence, video in zip(sentences, videos, strict=True)
        if (address := _ADDRESS.search(sentence)) and address[1] == video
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
