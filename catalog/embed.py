"""Text to vectors. torch is imported on first use, so a web process never loads it."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL = os.environ.get("SEMFEED_ENCODER") or DEFAULT_MODEL
DIMENSIONS = 384
# The model reads 256 word pieces, so tokenizing beyond this many characters is wasted.
MAX_CHARACTERS = 4000
# A batch of this many tokens keeps its activations in the processor's cache.
BATCH_TOKENS = 2048
TEXTS_AT_ONCE = 1024
TAGS_REMEMBERED = 30_000

# torch keeps a compiled kernel for each shape of batch, and ours seldom repeat.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "32")

_model = ContextVar("model", default=MODEL)
_loading = threading.Lock()
_turn = threading.Lock()  # a tokenizer cannot be used by two threads at once


class EncoderUnavailable(Exception):
    """The model cannot be loaded, or does not suit the site."""


@contextmanager
def using(model: str) -> Iterator[None]:
    """Have this thread encode with another model than the setting names."""
    token = _model.set(model)
    try:
        yield
    finally:
        _model.reset(token)


def item_text(title: str, description: str | None, tags: Sequence[str] | None) -> str:
    return ". ".join(part for part in (title, description, ", ".join(tags or ())) if part)


def encode(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector for each text, in the shape (texts, DIMENSIONS)."""
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        part = slice(start, start + TEXTS_AT_ONCE)
        with _turn:
            _encode_into(vectors[part], texts[part])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encode_tags(tags: Sequence[str]) -> NDArray[np.float32]:
    """As `encode`, remembering the answers, since the same tags come back item after item."""
    remembered = _tag_vectors(_model.get())
    known = {tag: vector for tag in tags if (vector := remembered.get(tag)) is not None}
    new = [tag for tag in tags if tag not in known]
    known.update(zip(new, encode(new), strict=True))
    if len(remembered) > TAGS_REMEMBERED:
        remembered.clear()
    remembered.update(known)
    return np.array([known[tag] for tag in tags], np.float32).reshape(-1, DIMENSIONS)


def has_native_bf16() -> bool:
    import torch

    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def encoder() -> "SentenceTransformer":
    with _loading:
        return _load(_model.get())


@lru_cache(maxsize=2)
def _tag_vectors(model: str) -> dict[str, NDArray[np.float32]]:
    return {}


@lru_cache(maxsize=2)
def _load(name: str) -> "SentenceTransformer":
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        # Looking on disk first lets a site start at once, and with no network.
        model = SentenceTransformer(name, device="cpu", local_files_only=True)
    except (OSError, ValueError):
        try:
            model = SentenceTransformer(name, device="cpu")
        except Exception as error:
            raise EncoderUnavailable(
                f"Could not download the encoder {name} from huggingface.co. "
                "Check its name and the network connection, and try again."
            ) from error
    if (width := model.get_embedding_dimension()) != DIMENSIONS:
        raise EncoderUnavailable(
            f"The encoder {name} makes vectors of {width} numbers, and semfeed stores "
            f"{DIMENSIONS}. Set SEMFEED_ENCODER to a model of that width, such as {DEFAULT_MODEL}."
        )
    # Emulated bf16 is several times slower than fp32.
    return model.to(torch.bfloat16 if has_native_bf16() else torch.float32).eval()


def _encode_into(vectors: NDArray[np.float32], texts: Sequence[str]) -> None:
    model = encoder()
    import torch

    tokens = model.tokenizer(
        [text[:MAX_CHARACTERS] for text in texts],
        truncation=True,
        max_length=model.max_seq_length,
        return_attention_mask=False,
        return_token_type_ids=False,
    )["input_ids"]
    lengths = np.array([len(row) for row in tokens])

    def encode_batch(batch: NDArray[np.int64]) -> None:
        mask = np.arange(lengths[batch[0]]) < lengths[batch, None]
        ids = np.full(mask.shape, model.tokenizer.pad_token_id)
        ids[mask] = np.concatenate([tokens[row] for row in batch])
        features = {"input_ids": torch.from_numpy(ids), "attention_mask": torch.from_numpy(mask)}
        with torch.inference_mode():
            vectors[batch] = model(features)["sentence_embedding"].float().numpy()

    list(_threads().map(encode_batch, _batches_of_like_length(lengths)))


@cache
def _threads() -> ThreadPoolExecutor:
    """One batch a core. Threads that share a batch stall when another process takes a core."""
    import torch

    return ThreadPoolExecutor(
        torch.get_num_threads(), initializer=torch.set_num_threads, initargs=(1,)
    )


def _batches_of_like_length(lengths: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    """Row numbers, longest first, so that little work is spent on padding."""
    rows = np.argsort(-lengths, kind="stable")
    while len(rows):
        count = max(1, BATCH_TOKENS // lengths[rows[0]])
        yield rows[:count]
        rows = rows[count:]
