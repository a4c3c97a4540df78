"""Training on real corpora, against Hugging Face's ByteLevelBPETokenizer."""

import json
import subprocess
from pathlib import Path

import pytest
from support.corpora import as_jsonl, write
from support.training import SPECIAL_TOKENS, cached_reference_files, train, trained_files

ROOT = Path(__file__).resolve().parents[2]
OPTIONS = {"vocab_size": 30000, "special_tokens": SPECIAL_TOKENS}

IN_WASM = """
import { run } from "tokenloom/node";
await run("train", JSON.parse(process.argv[1]));
"""


@pytest.fixture(scope="module")
def node() -> Path:
    subprocess.run([ROOT / "run", "js"], check=True)
    return ROOT / ".toolchain/wasm/bin/node"


@pytest.fixture(params=["records", "lines"])
def case(request: pytest.FixtureRequest, texts: list[str], tmp_path: Path) -> tuple[Path, dict[str, bytes]]:
    """An input, and what the reference makes of it."""
    if request.param == "records":
        return write(tmp_path / "corpus.jsonl", as_jsonl(texts)), cached_reference_files(texts, **OPTIONS)
    # The reference keeps a file's CRs, so it gets the clean file.
    text = "\n".join(texts).encode()
    clean = write(tmp_path / "clean.txt", text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    return write(tmp_path / "corpus.txt", text), cached_reference_files([clean], **OPTIONS)


def test_natively_and_in_wasm(case: tuple[Path, dict[str, bytes]], node: Path, tmp_path: Path) -> None:
    corpus, expected = case
    for threads in (1, 2, 3, 16):
        assert train([corpus], tmp_path / "native", threads=threads, **OPTIONS) == expected, threads
    for threads in (1, 3):
        out = tmp_path / f"wasm-{threads}"
        options = {"inputs": [str(corpus)], "output": str(out), "threads": threads}
        options |= {"vocabSize": 30000, "specialToken": SPECIAL_TOKENS}
        subprocess.run(
            [node, "--input-type=module", "-e", IN_WASM, json.dumps(options)], cwd=ROOT, check=True
        )
        assert trained_files(out) == expected, threads
