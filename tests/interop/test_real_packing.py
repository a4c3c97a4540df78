"""Best-fit packing on each real corpus."""

from pathlib import Path

import numpy as np
import pytest
from support.cli import succeed
from support.corpora import as_jsonl, write
from support.examples import END
from support.hub_files import hub_folder
from support.megatron import read_store
from support.reference import GPT2
from support.shards import read_shards


def test_best_fit_fills_its_rows_with_every_token_once(
    tmp_path: Path, texts: list[str], request: pytest.FixtureRequest
) -> None:
    flags = [write(tmp_path / "corpus.jsonl", as_jsonl(texts)), "--tokenizer", hub_folder(GPT2)]
    succeed("encode", *flags, "--append-eos", "--output", tmp_path / "store")
    succeed("causal", *flags, "--packing=best-fit", "--max-length=2048", "--output", tmp_path / "out")
    rows = read_shards(tmp_path / "out")
    used = rows["attention_mask"] == 1
    assert used.mean() >= (0.99 if "english" in request.node.name else 0.98)
    expected = np.bincount(read_store(tmp_path / "store").ids, minlength=END + 1)
    assert np.array_equal(np.bincount(rows["input_ids"][used]), expected)
