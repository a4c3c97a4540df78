"""A hash of the reference's ids for each document of a corpus, kept because the reference is slow."""

import hashlib
from collections.abc import Sequence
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


def reference_hashes(tokenizer: tokenizers.Tokenizer | Reference, texts: Sequence[str]) -> list[bytes]:
    if isinstance(tokenizer, tokenizers.Tokenizer):
        key = hashlib.sha256(f"{tokenizers.__version__}\n{tokenizer.to_str()}".encode())
    else:
        key = hashlib.sha256(tokenizer.key.encode())
    for text in texts:
        key.update(f"{len(text)}:{text}".encode())
    file = FOLDER / key.hexdigest()[:32]
    if not file.exists():
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        hashes = b"".join(hash_of_ids(ids) for batch in batches for ids in reference_ids(tokenizer, batch))
        FOLDER.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_bytes(hashes)
        partial.rename(file)
    hashes = file.read_bytes()
    return [hashes[start : start + _HASH_BYTES] for start in range(0, len(hashes), _HASH_BYTES)]
