"""floor.py INPUT BYTES OUTPUT: only reads the input, and writes and syncs that many bytes, on one thread."""

import json
import os
import sys
import time
from pathlib import Path

source, remaining, output = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
block = memoryview(bytearray(1 << 18))
wall, processor = time.perf_counter(), time.process_time()
with source.open("rb", buffering=0) as reader:
    while reader.readinto(block):
        pass
with output.open("wb", buffering=0) as writer:
    os.posix_fallocate(writer.fileno(), 0, remaining)
    while remaining:
        remaining -= writer.write(block[:remaining])
    os.fsync(writer.fileno())
print(json.dumps({"wall": time.perf_counter() - wall, "processor": time.process_time() - processor}))
