"""The JavaScript package beside the tokenizers on npm: GPT-2, one thread, one call for each text."""

import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

from corpora import sample
from huggingface_hub import hf_hub_download
from table import markdown

_ROOT = Path(__file__).resolve().parent.parent
_PACKAGES = _ROOT / ".cache/bench/node"
_FAST = ["tokenloom", "hypertok"]
_SLOW = ["gpt-tokenizer", "tiktoken", "@huggingface/tokenizers"]
_HEADINGS = ["Row", "Corpus", "Program", "MB/s", "Spread", "50-byte call, µs", "Import and load, ms"]


def prepare() -> None:
    subprocess.run([_ROOT / "run", "js"], check=True)
    _PACKAGES.mkdir(parents=True, exist_ok=True)
    (_PACKAGES / "find.mjs").write_text("export const find = (name) => import(name);\n")
    packages = [f"{name}@latest" for name in [*_FAST[1:], "@hypertok/vocab-gpt2", *_SLOW]]
    install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(_PACKAGES)]
    subprocess.run([*install, *packages], check=True)


def _measure(library: str, corpus: Path, mode: str, **variables: str) -> Any:
    tokenizer = hf_hub_download("openai-community/gpt2", "tokenizer.json")
    words = [_ROOT / "bench/node/measure.js", library, _PACKAGES, tokenizer, corpus, mode]
    return json.loads(subprocess.check_output(["node", *map(str, words)], env={**os.environ, **variables}))


def _name(library: str, corpus: Path) -> str:
    folder = _ROOT if library == "tokenloom" else _PACKAGES / "node_modules" / library
    name = f"{library} {json.loads((folder / 'package.json').read_text())['version']}"
    if library == "tokenloom":
        return name
    ours, theirs = (_measure(each, corpus, "documents", HASH_IDS="1") for each in ("tokenloom", library))
    if library in _SLOW:
        name += f", {ours['bytes'] / 1e6:.1f} MB sample"
    differing = sum(left != right for left, right in zip(ours["hashes"], theirs["hashes"], strict=True))
    return name + (f" (ids differ in {differing} documents)" if differing else "")


def lines(label: str, corpus: Path, repeats: int, sample_megabytes: float, scratch: Path) -> list[list[str]]:
    small = sample(corpus, sample_megabytes, scratch)
    inputs = dict.fromkeys(_FAST, corpus) | dict.fromkeys(_SLOW, small)
    runs: dict[str, list[tuple[Any, Any]]] = {library: [] for library in inputs}
    for _ in range(repeats):
        for library, file in inputs.items():
            runs[library].append((_measure(library, file, "documents"), _measure(library, small, "short")))
    found = []
    for library, pairs in runs.items():
        seconds = [whole["seconds"] for whole, _ in pairs]
        middle = statistics.median(seconds)
        figures = [
            f"{pairs[0][0]['bytes'] / 1e6 / middle:.1f}",
            f"{(max(seconds) - min(seconds)) / middle:.0%}",
            f"{statistics.median(short['seconds'] / short['calls'] for _, short in pairs) * 1e6:.2f}",
            f"{statistics.median(run['loadSeconds'] for pair in pairs for run in pair) * 1e3:.0f}",
        ]
        found.append(["node", label, _name(library, inputs[library]), *figures])
    return found


def report(found: list[list[str]]) -> str:
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    note = (
        f"- node: Node {version}, GPT-2, one thread, first pass, one call a document, in MB of text a second."
    )
    return f"{markdown(found, _HEADINGS)}\n\n{note}"
