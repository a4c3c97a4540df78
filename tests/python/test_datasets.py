import copy
import pickle
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tokenloom
from support.cli import succeed
from support.corpora import as_jsonl, documents, write
from support.hub_files import hub_folder
from support.python_api import assert_same, flags_of
from support.reference import GPT2, MULTILINGUAL, ROBERTA, UNCASED
from support.shards import read_manifest, read_shard, read_shards
from tokenloom import InputError, OptionError, Tokenizer
from tokenloom.batches import columns_of


@pytest.mark.parametrize(
    ("job", "model", "options"),
    [
        ("mlm", UNCASED, {}),
        ("mlm", MULTILINGUAL, {"mask": "word", "layout": "google", "dupe_factor": 3, "epoch": 4}),
        ("mlm", ROBERTA, {"mask": "ngram", "pairs": "order", "layout": "hf", "shuffle": False}),
        ("mlm", UNCASED, {"pairs": "none", "mask": "none", "seed": 2**64 - 1}),
        ("causal", GPT2, {}),
        ("causal", ROBERTA, {"packing": "best-fit", "layout": "hf", "document_ids": True, "pad": "left"}),
        ("dialogue", GPT2, {"layout": "hf"}),
    ],
)
def test_example_i_is_row_i(job: str, model: str, options: dict, corpus: Path, tmp_path: Path) -> None:
    options = {"tokenizer": hub_folder(model), "max_length": 96, "window_tokens": 2000, **options}
    succeed(job, corpus, *flags_of(options), "--shards=3", "--output", tmp_path / "out")
    rows = read_shards(tmp_path / "out")
    dataset = getattr(tokenloom, job)(corpus, **options)
    order = random.Random(1).sample(range(len(dataset)), len(dataset))
    assert len(dataset) == len(rows["input_ids"])
    assert_same(dataset.batch(order), {name: column[order] for name, column in rows.items()})
    for index, example in zip(order, dataset.__getitems__(order[:20]), strict=False):
        assert_same(example, {name: column[index] for name, column in rows.items()})
        assert_same(dataset[index], example)
    assert dataset.fields == {name: (column.dtype, column.shape[1:]) for name, column in rows.items()}
    assert dataset.statistics.items() <= read_manifest(tmp_path / "out")["statistics"].items()


def test_validation_split(bert: Tokenizer, corpus: Path, tmp_path: Path) -> None:
    options = {"tokenizer": bert, "max_length": 64, "validation_fraction": 0.2}
    for seed in (1, 2):
        tokenloom.run("mlm", corpus, output=tmp_path / "out", overwrite=True, seed=seed, **options)
        for split, name in (("train", "part"), ("validation", "validation")):
            dataset = tokenloom.mlm(corpus, split=split, seed=seed, **options)
            assert_same(dataset[:], read_shard(tmp_path / f"out/{name}-000.npz"))


def test_an_epoch_changes_only_masks(bert: Tokenizer, corpus: Path, tmp_path: Path) -> None:
    options = {"tokenizer": bert, "max_length": 64, "layout": "hf"}
    dataset = tokenloom.mlm(corpus, **options)
    first = dataset[:]
    dataset.set_epoch(np.int64(3))
    later = dataset[:]
    tokenloom.run("mlm", corpus, output=tmp_path / "out", epoch=3, **options)
    assert_same(later, read_shards(tmp_path / "out"))
    assert (first["labels"] != later["labels"]).any(axis=1).mean() > 0.9
    texts = [np.where(batch["labels"] < 0, batch["input_ids"], batch["labels"]) for batch in (first, later)]
    assert np.array_equal(*texts)
    with pytest.raises(OptionError, match="epoch"):
        dataset.set_epoch(-1)


def test_documents_equal_a_file(bert: Tokenizer, tmp_path: Path) -> None:
    texts = [" ".join(document) + ' "é\\\n\0😀' for document in documents(60)] + [""]
    expected = tokenloom.mlm(write(tmp_path / "a.jsonl", as_jsonl(texts)), tokenizer=bert, max_length=64)[:]
    # A cursor refuses to be read from another thread.
    database = sqlite3.connect(":memory:")
    from_cursor = (database.execute("select ?", [text]).fetchone()[0] for text in texts)
    for source in (texts, np.array(texts), from_cursor, [{"text": text, "other": b""} for text in texts]):
        assert_same(tokenloom.mlm(documents=source, tokenizer=bert, max_length=64)[:], expected)
    database.close()


def test_documents_as_turns_and_as_the_option(gpt2: Tokenizer, tmp_path: Path) -> None:
    example = tokenloom.dialogue(documents=[("Hello", "world")], tokenizer=gpt2, max_length=5)[0]
    assert example["input_ids"].tolist() == [15496, 50256, 6894, 50256, 50256]
    file = write(tmp_path / "a.txt", b"one\ntwo\nthree\n")
    assert len(tokenloom.causal(file, documents="line", tokenizer=gpt2, packing="none")) == 3


def test_indexing(bert: Tokenizer, corpus: Path) -> None:
    dataset = tokenloom.mlm(corpus, tokenizer=bert, max_length=32)
    assert_same(dataset[-1], dataset[np.uint16(len(dataset) - 1)])
    assert_same(dataset[2:8:3], dataset[np.array([2, 5], np.int8)])
    assert dataset[[]]["input_ids"].shape == (0, 32)
    assert sum(1 for _ in dataset) == len(dataset)
    dataset.prefetch(range(len(dataset)))
    for outside in (
        len(dataset),
        -len(dataset) - 1,
        2**70,
        [0, len(dataset)],
        np.array([2**64 - 1], np.uint64),
    ):
        with pytest.raises(IndexError):
            dataset[outside]
    for wrong in (1.0, [0.5], "input_ids", np.array([True, False])):
        with pytest.raises(TypeError):
            dataset[wrong]
    with ThreadPoolExecutor(4) as pool:
        for batch in pool.map(dataset.batch, [range(len(dataset))] * 8):
            assert_same(batch, dataset[:])


def test_changed_examples_are_stacked_anew(bert: Tokenizer, corpus: Path) -> None:
    examples = tokenloom.mlm(corpus, tokenizer=bert, max_length=32).__getitems__([0, 1])
    assert np.shares_memory(columns_of(examples)["input_ids"], examples[1]["input_ids"])
    examples[1]["valid_lengths"] = 7
    assert columns_of(examples)["valid_lengths"][1] == 7


def test_a_pickle_is_small_and_has_its_own_epoch(tmp_path: Path, corpus: Path) -> None:
    trained = Tokenizer.train(corpus, vocab_size=500, special_token=["<s>", "</s>", "<mask>", "<pad>"])
    dataset = tokenloom.mlm(documents=documents(30), tokenizer=trained, max_length=64)
    dataset.set_epoch(2)
    expected, pickled, deep = dataset[:], pickle.dumps(dataset), copy.deepcopy(dataset)
    dataset.set_epoch(3)
    assert len(pickled) < 2000
    assert_same(pickle.loads(pickled)[:], expected)
    assert_same(deep[:], expected)


def failing_documents() -> object:
    yield "One. Two."
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"max_lenght": 5}, OptionError, "unknown option `max_lenght`; did you mean `max_length`"),
        ({"max_length": 5.5}, OptionError, "`max_length` must be a whole number"),
        ({"mask": ["word"]}, TypeError, "`mask` must be"),
        ({"format": "npz"}, OptionError, "tokenloom.run"),
        ({"lowercase": True}, OptionError, "Tokenizer.load"),
        ({"split": "test"}, OptionError, "`split`"),
        ({"split": "validation"}, OptionError, "`validation_fraction`"),
        ({"split": "validation", "validation_fraction": 1e-9}, InputError, "no document for validation"),
        ({"inputs": "a.txt"}, OptionError, "either"),
        ({"documents": None}, OptionError, "at least one input"),
        ({"documents": None, "inputs": "no such file"}, FileNotFoundError, "no such file"),
        ({"documents": None, "inputs": "a\0b"}, OptionError, "null"),
        ({"documents": "One text."}, TypeError, "iterable of texts"),
        ({"documents": []}, InputError, "no text"),
        ({"documents": ["One. Two.", None]}, InputError, "<documents>:2: "),
        ({"documents": [{"body": "One."}]}, InputError, '"body".*`text_field`'),
        ({"documents": [b"One."]}, TypeError, "not bytes"),
        ({"documents": failing_documents()}, KeyError, "mine"),
    ],
)
def test_misuse(bert: Tokenizer, cache: Path, options: dict, kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        tokenloom.mlm(**{"tokenizer": bert, "documents": documents(5), **options})
    assert not [*cache.glob("*.partial*"), *cache.glob("*.lock")]
