"""Finds the corpora, and makes the unpacked copies and samples that runs read."""

import lzma
import shutil
import sys
from itertools import islice
from pathlib import Path


def find_corpora(folder: Path | None) -> dict[str, Path]:
    advice = 'Name a folder of *.jsonl or *.jsonl.xz files whose records have a "text" field'
    if folder is None:
        sys.exit(f"No corpus. {advice}: ./run bench FOLDER, or set TOKENLOOM_CORPUS.")
    files = [*folder.glob("*.jsonl.xz"), *folder.glob("*.jsonl")]
    if not files:
        sys.exit(f"No corpus in {folder}. {advice}.")
    return dict(sorted({file.name.rpartition(".jsonl")[0]: file for file in files}.items()))


def unpacked(file: Path, scratch: Path) -> Path:
    if file.suffix != ".xz":
        return file
    copy = scratch / file.stem
    with lzma.open(file) as packed, copy.open("wb") as out:
        shutil.copyfileobj(packed, out)
    return copy


def sample(file: Path, megabytes: float, scratch: Path) -> Path:
    """Every n-th record, so that the sample is as mixed as the corpus."""
    step = max(1, round(file.stat().st_size / (megabytes * 1e6)))
    copy = scratch / f"{file.name}.sample.jsonl"
    with file.open("rb") as lines, copy.open("wb") as out:
        out.writelines(islice(lines, 0, None, step))
    return copy
