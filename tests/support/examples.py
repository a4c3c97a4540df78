"""Makes examples with the program, and reads them back as lists with NumPy and the standard library."""

import gzip
import json
import random
import shelve
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from support.cli import succeed
from support.corpora import english_sentence, write
from support.hub_files import hub_folder
from support.reference import GPT2, reference
from support.shards import read_manifest

Example = dict[str, Any]
END = 50256


class Made(NamedTuple):
    examples: list[Example]
    statistics: dict[str, int]
    summary: str
    folder: Path

    def column(self, name: str) -> list[Any]:
        return [example[name] for example in self.examples]


def read_chunks(base: Path) -> dict[str, list[Example]]:
    with shelve.open(str(base), "r") as store:
        return {key: json.loads(gzip.decompress(store[key])) for key in store}


def _rows(arrays: dict[str, np.ndarray]) -> list[Example]:
    rows = zip(*arrays.values(), strict=True)
    return [{name: value.tolist() for name, value in zip(arrays, row, strict=True)} for row in rows]


def read_file(file: Path) -> list[Example]:
    if file.suffix == ".npz":
        with np.load(file, allow_pickle=True) as archive:
            return _rows(dict(archive))
    if file.suffix == ".npy":
        fields = file.parent.glob(f"{file.name.split('.')[0]}.*.npy")
        return _rows({field.name.split(".")[1]: np.load(field, mmap_mode="r") for field in fields})
    if file.suffix == ".dat":
        return [record for chunk in read_chunks(file.with_suffix("")).values() for record in chunk]
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def read_examples(folder: Path, split: str | None = None) -> list[Example]:
    shards = [file for file in read_manifest(folder)["files"] if "examples" in file]
    return [row for file in shards if file.get("split") == split for row in read_file(folder / file["name"])]


def make(
    folder: Path,
    job: str,
    source: Path | str | bytes,
    *flags: object,
    model: str = GPT2,
    name: str = "in.tsv",
) -> Made:
    """Runs a job in a new folder, on a file or on this content."""
    place = Path(tempfile.mkdtemp(dir=folder))
    if not isinstance(source, Path):
        source = write(place / name, source.encode() if isinstance(source, str) else source)
    out = place / "out"
    result = succeed(job, source, "--tokenizer", hub_folder(model), "--output", out, *flags)
    return Made(read_examples(out), read_manifest(out)["statistics"], result.stderr.decode(), out)


def gpt2_ids(text: str) -> list[int]:
    return reference(GPT2).encode(text, add_special_tokens=False).ids


def dialogue_lines(count: int, weighted: bool = False, most_turns: int = 6, seed: int = 1) -> str:
    rng = random.Random(seed)

    def turn() -> str:
        weight = rng.choice(["0.0 ", "1.0 ", "1.0 ", "0.25 "]) if weighted else ""
        return weight + " ".join(english_sentence(rng) for _ in range(rng.choice([1, 1, 1, 1, 2, 6])))

    contexts = (" EOS ".join(turn() for _ in range(rng.randint(1, most_turns - 1))) for _ in range(count))
    return "".join(f"{context}\t{turn()}\n" for context in contexts)
