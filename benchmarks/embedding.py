"""Our encoder beside sentence-transformers as it comes."""

import torch
from sentence_transformers import SentenceTransformer

from benchmarks.timing import Comparison, race
from catalog import embed

DEFAULT_THREADS = torch.get_num_threads()


def compare(texts: list[str]) -> list[Comparison]:
    peer = SentenceTransformer(embed.MODEL, device="cpu")
    ours = embed.encode(texts)
    torch.set_num_threads(DEFAULT_THREADS)  # our pool's setting must not hold the peer back
    cosine = (ours * peer.encode(texts)).sum(axis=1).min()
    native = embed.has_native_bf16()
    return [
        Comparison(
            f"embed {len(texts)} texts",
            "SentenceTransformer.encode",
            *race(lambda: embed.encode(texts), lambda: peer.encode(texts), rounds=3),
            target=2 if native else 1,
            note=f"{'bf16' if native else 'fp32'}, lowest cosine {cosine:.5f}",
        )
    ]
