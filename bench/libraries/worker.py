"""worker.py REQUEST: times one task of one library, in that library's environment, and prints JSON.

REQUEST is a JSON object with the fields of `Request`. Nothing heavy is imported before the library is,
since `start` times that import.
"""

import gc
import importlib
import json
import os
import pickle
import sys
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from interface import Library, cut

GREETING = "Hello, world."


class Request(NamedTuple):
    adapter: str
    task: str
    vocabulary: str
    input: str
    output: str
    threads: int
    check: bool
    """Whether to give a checksum for each text, or for each merge."""


request = Request(**json.loads(sys.argv[1]))
report: dict[str, Any] = {}


def timed(work: Callable[[], Any]) -> Any:
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    report.update(wall=time.perf_counter() - wall, processor=time.process_time() - processor)
    return result


def adapter() -> type[Library]:
    found: type[Library] = importlib.import_module(f"use_{request.adapter}").Adapter
    return found


def load() -> Library:
    return adapter()(Path(request.vocabulary), request.threads)


def ready() -> Library:
    """What a library puts off until its first call, such as an import, counts as starting."""
    library = load()
    library.encode_each([GREETING])
    library.encode_batch([GREETING, GREETING])
    return library


def read_input() -> Any:
    with Path(request.input).open("rb") as file:
        return pickle.load(file)


def as_bytes(rows: Iterable[Any]) -> Iterable[bytes]:
    import numpy as np

    for ids in rows:
        yield np.asarray(ids, "<u4").tobytes()


def start() -> Iterable[bytes]:
    def first_ids() -> Any:
        library = load()
        return library, library.first_ids(GREETING)

    return as_bytes([timed(first_ids)[1]])


def start_numpy() -> Iterable[bytes]:
    def first_array() -> Any:
        library = load()
        return library, library.encode_each([GREETING])[0]

    return as_bytes([timed(first_array)[1]])


def batch() -> Iterable[bytes]:
    library, texts = ready(), read_input()
    return as_bytes(library.rows(timed(lambda: library.encode_batch(texts))))


def calls() -> Iterable[bytes]:
    library, texts = ready(), read_input()
    # Results are dropped as a server would drop them: some libraries' hold spare room.
    groups = [texts[at : at + 16] for at in range(0, len(texts), 16)]
    timed(lambda: deque(map(library.encode_each, groups), maxlen=0))
    return as_bytes(library.ids(each) for group in groups for each in library.encode_each(group))


def decode() -> Iterable[bytes]:
    import numpy as np

    library = ready()
    arrays = [np.frombuffer(ids, np.uint32) for ids in read_input()]
    rows = arrays if library.decodes_arrays else [ids.tolist() for ids in arrays]
    library.decode_batch([rows[0][:1]])
    return ((text or "").encode() for text in timed(lambda: library.decode_batch(rows)))


def store() -> Iterable[bytes]:
    # A first library pays for the imports, and the timed one starts from its file.
    ready()

    def to_files() -> tuple[Any, Any]:
        library = load()
        ids, lengths = library.encode_file(Path(request.input))
        narrow = ids.astype("<u2") if library.tokenizer.vocab_size <= 1 << 16 else ids
        narrow.tofile(Path(request.output, "ids"))
        lengths.tofile(Path(request.output, "lengths"))
        return ids, lengths

    return as_bytes(cut(*timed(to_files)))


def train() -> Iterable[bytes]:
    trainer, folder = adapter(), Path(request.output)
    timed(lambda: trainer.train(Path(request.input), folder, request.threads))
    merges = json.loads((folder / "tokenizer.json").read_bytes())["model"]["merges"]
    return (" ".join(merge).encode() for merge in merges)


def prepare() -> Iterable[bytes]:
    report["file"] = str(adapter().prepare(Path(request.vocabulary), Path(request.output)))
    return ()


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = str(request.threads)
    # NumPy's OpenBLAS would start a thread that spins on the second core for the next tenth of a second.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Collections would charge a library for the objects that this script keeps.
    gc.disable()
    tasks = {
        task.__name__: task for task in (start, start_numpy, batch, calls, decode, store, train, prepare)
    }
    results = tasks[request.task]()
    if request.check:
        report["checksums"] = [zlib.crc32(result) for result in results]
    print(json.dumps(report), flush=True)
    # Freeing a large vocabulary takes some libraries longer than their task.
    os._exit(0)


main()
