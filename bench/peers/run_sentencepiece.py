import json
from pathlib import Path

from protocol import CORPUS, THREADS, TOKENIZER, report
from sentencepiece import SentencePieceProcessor

processor = SentencePieceProcessor(model_file=TOKENIZER)
texts = [json.loads(line)["text"] for line in Path(CORPUS).read_bytes().splitlines() if line.strip()]
report(lambda: processor.encode(texts, num_threads=THREADS), lambda documents: documents)
