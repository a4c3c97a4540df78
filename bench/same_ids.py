"""Checks a peer's ids against ours before it is timed."""

import subprocess
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np


def differing_documents(ours: Sequence[str], peer: Sequence[str], scratch: Path) -> int:
    """`ours` prints an array for each document. `peer` follows peers/protocol.py."""
    file = scratch / "peer.ids"
    subprocess.run([*peer, file], check=True, stdout=subprocess.DEVNULL)
    count, numbers = np.split(np.fromfile(file, "<u4"), [1])
    lengths, ids = np.split(numbers, count)
    theirs = np.split(ids, np.cumsum(lengths)[:-1])
    # The peers take special-token text as special tokens.
    printed = subprocess.check_output([*ours, "--allow-special"]).splitlines()
    expected = (np.fromstring(line[1:-1], np.uint32, sep=",") for line in printed)
    return sum(not np.array_equal(left, right) for left, right in zip_longest(expected, theirs, fillvalue=-1))
