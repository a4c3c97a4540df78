"""datatrove_store.py INPUT_FOLDER TOKENIZER OUTPUT_FOLDER WORKERS: its pipeline from JSON Lines to a store.

One worker runs it as a single task, whose tokenizer has all the cores. More are forked, and take a task for
each file. Prints the time, less that of starting Python and importing, as a line of JSON.
"""

import json
import multiprocessing
import os
import sys
import time
from pathlib import Path

from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.tokens import MegatronDocumentTokenizer

folder, tokenizer, output, workers = sys.argv[1:]
task_count = 1 if workers == "1" else len(list(Path(folder).iterdir()))
# Its executor would copy the steps for each task, and so load the tokenizer again. This spares it that.
reader, writer = JsonlReader(folder), MegatronDocumentTokenizer(output, tokenizer_name_or_path=tokenizer)


def run_task(rank: int) -> None:
    writer.run(reader.run(rank=rank, world_size=task_count), rank=rank, world_size=task_count)


start, start_processor = time.perf_counter(), sum(os.times()[:4])
if task_count == 1:
    run_task(0)
else:
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    with multiprocessing.get_context("fork").Pool(int(workers)) as pool:
        pool.map(run_task, range(task_count), chunksize=1)
print(json.dumps({"wall": time.perf_counter() - start, "processor": sum(os.times()[:4]) - start_processor}))
