"""What a DataLoader does with a dataset, without PyTorch. tests/interop has the real one."""

import multiprocessing
from pathlib import Path

import pytest
import tokenloom
from support.python_api import assert_same
from tokenloom import MaskingCollator, Tokenizer

held = []


def hold(*objects: object) -> None:
    held[:] = objects


def fetch() -> tuple[dict, dict]:
    dataset, collator = held
    return dataset[:8], collator([range(2000, 2100)])


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_set_epoch_reaches_a_running_worker(bert: Tokenizer, corpus: Path, method: str) -> None:
    dataset = tokenloom.mlm(corpus, tokenizer=bert, max_length=64)
    collator = MaskingCollator(bert, return_tensors="np")
    hold(dataset, collator)
    seen = set()
    with multiprocessing.get_context(method).Pool(1, hold, held) as pool:
        for epoch in range(3):
            dataset.set_epoch(epoch)
            collator.set_epoch(epoch)
            for theirs, ours in zip(pool.apply_async(fetch).get(120), fetch(), strict=True):
                assert_same(theirs, ours)
                seen.add(theirs["input_ids"].tobytes())
    assert len(seen) == 6
