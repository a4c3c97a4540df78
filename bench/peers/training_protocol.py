"""What every trainer's script does: SCRIPT TOKENIZER_JSON TEXT_FILE THREADS VOCAB_SIZE SPECIAL_TOKEN...

It writes TOKENIZER_JSON, and prints {"seconds": ...} for training and writing.
"""

import json
import os
import sys
import time
from collections.abc import Callable

OUTPUT, TEXT, THREADS, VOCAB_SIZE = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
OPTIONS = {"vocab_size": VOCAB_SIZE, "min_frequency": 2, "special_tokens": sys.argv[5:]}
os.environ["RAYON_NUM_THREADS"] = str(THREADS)


def report(train: Callable[[], object]) -> None:
    start = time.perf_counter()
    train()
    print(json.dumps({"seconds": time.perf_counter() - start}))
