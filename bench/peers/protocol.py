"""What every peer's script does, in any language: SCRIPT TOKENIZER_JSON CORPUS_JSONL THREADS [IDS_FILE].

It prints {"seconds": ...} for its timed call. IDS_FILE gets little-endian 32-bit numbers: the count of
documents, the length of each, then all their ids.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

TOKENIZER, CORPUS, THREADS = sys.argv[1], sys.argv[2], int(sys.argv[3])
# Rayon reads this when a library first uses its pool.
os.environ["RAYON_NUM_THREADS"] = str(THREADS)

Result = TypeVar("Result")


def report(encode: Callable[[], Result], documents: Callable[[Result], Iterable[ArrayLike]]) -> None:
    start = time.perf_counter()
    result = encode()
    print(json.dumps({"seconds": time.perf_counter() - start}))
    if len(sys.argv) > 4:
        rows = [np.asarray(ids, "<u4") for ids in documents(result)]
        np.concatenate([np.array([len(rows), *map(len, rows)], "<u4"), *rows]).tofile(sys.argv[4])
