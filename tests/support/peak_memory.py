"""Runs the program and measures its largest resident size."""

import subprocess
import sys

from support.cli import command

# A child's peak starts from its parent's size, so a small process stands between pytest and the program.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_bytes(*arguments: object) -> int:
    return 1024 * int(subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command(*arguments)]))
