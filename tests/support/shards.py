"""Loads the shards of an output folder with NumPy and the standard library."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


def read_manifest(folder: Path) -> Any:
    return json.loads((folder / "manifest.json").read_bytes())


def read_shard(file: Path) -> Arrays:
    if file.suffix == ".npz":
        with np.load(file, allow_pickle=False) as archive:
            return dict(archive)
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    rows = [json.loads(line) for line in content.splitlines()]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def read_shards(folder: Path) -> Arrays:
    shards = [read_shard(file) for file in sorted(folder.glob("part-*"))]
    return {name: np.concatenate([shard[name] for shard in shards]) for name in shards[0]}
