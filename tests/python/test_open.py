import pickle
import random
from pathlib import Path

import pytest
import tokenloom
from support.python_api import assert_same
from tokenloom import InputError, Tokenizer


@pytest.mark.parametrize(
    ("job", "layout", "storage"),
    [
        *(
            ("mlm", "tokenloom", {"format": name, "shards": 3})
            for name in ("npz", "npy", "jsonl", "mindrecord")
        ),
        ("mlm", "hf", {"compress": True, "shards": 6}),
        ("mlm", "bort", {"shards": 2}),
        ("mlm", "google", {"format": "tfrecord", "compress": True}),
        ("causal", "hf", {"shard_names": ["b.npz", "a.npz"]}),
        ("dialogue", "dialogpt", {"format": "shelve", "chunk_size": 7}),
    ],
)
def test_shards_read_back(
    bert: Tokenizer, gpt2: Tokenizer, corpus: Path, tmp_path: Path, job: str, layout: str, storage: dict
) -> None:
    options = {"tokenizer": bert if job == "mlm" else gpt2, "max_length": 96, "layout": layout}
    tokenloom.run(job, corpus, output=tmp_path / "out", **options, **storage)
    shards, dataset = tokenloom.open(tmp_path / "out"), getattr(tokenloom, job)(corpus, **options)
    assert (len(shards), shards.fields) == (len(dataset), dataset.fields)
    order = random.Random(1).sample(range(len(dataset)), len(dataset))
    assert_same(shards.batch(order), dataset.batch(order))
    assert_same(pickle.loads(pickle.dumps(shards))[-1], dataset[-1])
    shards[0]["input_ids"][:] = 0
    assert_same(shards[0], dataset[0])
    with pytest.raises(IndexError):
        shards[len(shards)]


def test_validation_split(bert: Tokenizer, corpus: Path, tmp_path: Path) -> None:
    options = {"tokenizer": bert, "max_length": 64, "validation_fraction": 0.3}
    tokenloom.run("mlm", corpus, output=tmp_path / "out", **options)
    for split in ("train", "validation"):
        assert_same(
            tokenloom.open(tmp_path / "out", split=split)[:], tokenloom.mlm(corpus, split=split, **options)[:]
        )


def test_what_is_not_whole_is_refused(bert: Tokenizer, corpus: Path, tmp_path: Path) -> None:
    out = tmp_path / "out"
    with pytest.raises(FileNotFoundError, match="manifest"):
        tokenloom.open(out)
    tokenloom.run("encode", corpus, tokenizer=bert, output=tmp_path / "store")
    with pytest.raises(InputError, match="no examples"):
        tokenloom.open(tmp_path / "store")
    tokenloom.run("mlm", corpus, tokenizer=bert, output=out)
    with pytest.raises(InputError, match="no validation split"):
        tokenloom.open(out, split="validation")
    shard = out / "part-000.npz"
    whole = shard.read_bytes()
    for damaged in (
        whole[:-1],
        bytes(len(whole)),
        whole.replace(b"'<i4'", b"'<f4'"),
        whole.replace(b"'<i4'", b"'|O' "),
    ):
        shard.write_bytes(damaged)
        with pytest.raises(InputError, match=r"part-000\.npz: "):
            tokenloom.open(out)[0]
    shard.unlink()
    with pytest.raises(FileNotFoundError, match="missing"):
        tokenloom.open(out)
