"""unpack.py FOLDER: unpacks its files to nowhere on one core, as fast as it can. Prints the time as JSON."""

import json
import lzma
import sys
import time
from pathlib import Path

import zstandard
from isal import igzip

_OPENERS = {"gz": igzip.open, "zst": zstandard.open, "xz": lzma.open}

start, start_processor = time.perf_counter(), time.process_time()
block = bytearray(1 << 18)
for path in Path(sys.argv[1]).iterdir():
    with _OPENERS[path.suffix[1:]](path, "rb") as file:
        while file.readinto(block):
            pass
print(json.dumps({"wall": time.perf_counter() - start, "processor": time.process_time() - start_processor}))
