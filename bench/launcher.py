"""Runs a command, then prints its wall time and peak memory as a last line of JSON.

A child's peak starts from its parent's size, so this small process stands between the benchmark and each run.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f'{{"seconds": {time.perf_counter() - start}, "peak_bytes": {usage.ru_maxrss * 1024}}}')
sys.exit(os.waitstatus_to_exitcode(status))
