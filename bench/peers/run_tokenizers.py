import json
import os
from pathlib import Path

from protocol import CORPUS, THREADS, TOKENIZER, report
from tokenizers import Tokenizer

os.environ["TOKENIZERS_PARALLELISM"] = str(THREADS > 1).lower()
tokenizer = Tokenizer.from_file(TOKENIZER)
texts = [json.loads(line)["text"] for line in Path(CORPUS).read_bytes().splitlines() if line.strip()]
report(
    lambda: tokenizer.encode_batch_fast(texts, add_special_tokens=False),
    lambda encodings: (encoding.ids for encoding in encodings),
)
