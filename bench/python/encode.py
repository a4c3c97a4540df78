"""encode.py LIBRARY TOKENIZER_JSON CORPUS_JSONL THREADS: times one first pass over strings in memory.

Prints the bytes and seconds of one batch call, the seconds of a 50-byte call, and a checksum of the ids.
"""

import json
import os
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

LIBRARY, TOKENIZER, CORPUS, THREADS = sys.argv[1], sys.argv[2], Path(sys.argv[3]), int(sys.argv[4])
os.environ |= {"RAYON_NUM_THREADS": str(THREADS), "TOKENIZERS_PARALLELISM": str(THREADS > 1).lower()}


def load() -> tuple[Callable[[str], Any], Callable[[list[str]], Any]]:
    """The calls for one text and for a batch. The peers match special-token text, so we do too."""
    library = __import__(LIBRARY)
    if LIBRARY == "tokenloom":
        ours = library.Tokenizer.load(TOKENIZER, allow_special=True)
        return lambda text: ours.encode(text), lambda texts: ours.encode_batch(texts, threads=THREADS)
    if LIBRARY == "tokenizers":
        baseline = library.Tokenizer.from_file(TOKENIZER)
        return (
            lambda text: baseline.encode(text, add_special_tokens=False).ids,
            lambda texts: baseline.encode_batch_fast(texts, add_special_tokens=False),
        )
    peer = library.Tokenizer(TOKENIZER)
    if LIBRARY == "gigatoken":
        return lambda text: peer.encode(text), lambda texts: peer.encode_batch(texts, parallel=THREADS > 1)
    return (
        lambda text: peer.encode(text, add_special_tokens=False),
        lambda texts: peer.encode_batch(texts, add_special_tokens=False, parallel=THREADS > 1),
    )


def main() -> None:
    texts = [json.loads(line)["text"] for line in CORPUS.read_bytes().splitlines() if line.strip()]
    _, encode_batch = load()
    start = time.perf_counter()
    rows = encode_batch(texts)
    seconds = time.perf_counter() - start
    checksum = 0
    for row in rows:
        checksum = zlib.crc32(np.asarray(getattr(row, "ids", row), "<u4").tobytes() + b"end", checksum)

    sample = " ".join(texts[:: max(1, len(texts) // 300)]).encode()[:1_000_000]
    pieces = [sample[at : at + 50].decode(errors="ignore") for at in range(0, len(sample), 50)]
    encode, _ = load()
    start = time.thread_time()
    for piece in pieces:
        encode(piece)
    call = (time.thread_time() - start) / len(pieces)
    size = sum(len(text.encode()) for text in texts)
    print(json.dumps({"bytes": size, "seconds": seconds, "call_seconds": call, "checksum": checksum}))


main()
