"""Compares the Python package with the command."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def flags_of(options: Mapping[str, Any]) -> list[object]:
    words: list[object] = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif name == "inputs":
            words = [*value, *words]
        elif value is not None:
            words.append(f"--{flag}={value}")
    return words


def assert_same(batch: Mapping[str, Any], expected: Mapping[str, Any]) -> None:
    assert list(batch) == list(expected)
    for name, rows in expected.items():
        pairs = zip(batch[name], rows, strict=True) if isinstance(rows, list) else [(batch[name], rows)]
        for ours, theirs in pairs:
            np.testing.assert_array_equal(ours, theirs, err_msg=name, strict=True)
