"""Hugging Face's trained files, and ours."""

import hashlib
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tokenizers
from support.cli import succeed

SPECIAL_TOKENS = ["<pad>", "<txt>", "<img>", "<mask>", "<sep>"]
_CACHE = Path(__file__).resolve().parents[2] / ".cache/reference-training"


def trained_files(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in ("vocab.json", "merges.txt", "tokenizer.json")}


def _train_reference(source: Sequence[str] | Sequence[Path], folder: Path, options: dict[str, Any]) -> None:
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    if isinstance(source[0], Path):
        tokenizer.train([str(file) for file in source], show_progress=False, **options)
    else:
        tokenizer.train_from_iterator(source, show_progress=False, **options)
    tokenizer.save_model(str(folder))
    # Ours ends with a line feed.
    (folder / "tokenizer.json").write_bytes(f"{tokenizer.to_str(pretty=True)}\n".encode())


def reference_files(source: Sequence[str] | Sequence[Path], **options: Any) -> dict[str, bytes]:
    """What ByteLevelBPETokenizer makes of some texts, or of some text files."""
    with tempfile.TemporaryDirectory() as folder:
        _train_reference(source, Path(folder), options)
        return trained_files(Path(folder))


def cached_reference_files(source: Sequence[str] | Sequence[Path], **options: Any) -> dict[str, bytes]:
    key = hashlib.sha256(json.dumps([tokenizers.__version__, options]).encode())
    for item in source:
        content = item.read_bytes() if isinstance(item, Path) else item.encode()
        key.update(f"{isinstance(item, Path)} {len(content)}:".encode() + content)
    folder = _CACHE / key.hexdigest()[:32]
    if not folder.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=_CACHE))
        _train_reference(source, partial, options)
        partial.rename(folder)
    return trained_files(folder)


def train(inputs: Sequence[object], output: Path, *flags: object, **options: Any) -> dict[str, bytes]:
    """Runs the CLI with options named as Hugging Face names them."""
    words = [f"--special-token={token}" for token in options.pop("special_tokens", [])]
    words += [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    succeed("train", *inputs, "--output", output, "--overwrite", *words, *flags)
    return trained_files(output)
