"""Hashes of the reference's results for each document of a corpus, kept because the reference is slow."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import ArrayLike
from support.reference import Reference, reference_ids

FOLDER = Path(__file__).resolve().parents[2] / ".cache/reference-ids"
_HASH_BYTES = 8
_BATCH = 64


def hash_of_ids(ids: ArrayLike) -> bytes:
    return hashlib.sha256(np.asarray(ids, "<u4").tobytes()).digest()[:_HASH_BYTES]


def kept(
    tokenizer: tokenizers.Tokenizer | Reference,
    texts: Sequence[str],
    make: Callable[[Sequence[str]], bytes],
    suffix: str = "",
) -> bytes:
    """What `make` gives for each batch of the texts, joined. `suffix` names the kind of result."""
    if isinstance(tokenizer, tokenizers.Tokenizer):
        key = hashlib.sha256(f"{tokenizers.__version__}\n{tokenizer.to_str()}".encode())
    else:
        key = hashlib.sha256(tokenizer.key.encode())
    for text in texts:
        key.update(f"{len(text)}:{text}".encode())
    file = FOLDER / f"{key.hexdigest()[:32]}{suffix}"
    if not file.exists():
        made = b"".join(make(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH))
        FOLDER.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_bytes(made)
        partial.rename(file)
    return file.read_bytes()


def reference_hashes(tokenizer: tokenizers.Tokenizer | Reference, texts: Sequence[str]) -> list[bytes]:
    hashes = kept(tokenizer, texts, lambda batch: b"".join(map(hash_of_ids, reference_ids(tokenizer, batch))))
    return [hashes[start : start + _HASH_BYTES] for start in range(0, len(hashes), _HASH_BYTES)]
