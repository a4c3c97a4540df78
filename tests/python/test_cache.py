import os
import pickle
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tokenloom
from support.corpora import as_jsonl, documents, write
from support.hub_files import hub_folder
from support.python_api import assert_same
from support.reference import CASED, UNCASED
from tokenloom import InputError, Tokenizer


def work_for(*inputs: object, **options: object) -> set[str]:
    """What had to be done to make this dataset."""
    activities = set()
    tokenloom.mlm(*inputs, progress=lambda progress: activities.add(progress.activity), **options)
    return activities


def test_only_what_changes_is_made_again(bert: Tokenizer, corpus: Path) -> None:
    everything = {"Tokenizing", "Planning"}
    assert work_for(corpus, tokenizer=bert) == everything
    assert work_for(corpus, tokenizer=bert, mask="word", mask_probability=0.3, threads=1) == set()
    assert work_for(corpus, tokenizer=bert, seed=2, max_length=64, pairs="order") == {"Planning"}
    assert work_for(corpus, tokenizer=bert, sentences="line") >= {"Tokenizing"}
    assert work_for(corpus, tokenizer=hub_folder(CASED)) == everything
    assert work_for(documents=documents(9), tokenizer=bert) == everything
    assert work_for(documents=documents(9), tokenizer=bert) == {"Tokenizing"}


def test_an_edit_that_keeps_size_and_time_is_seen(gpt2: Tokenizer, tmp_path: Path) -> None:
    file = tmp_path / "a.txt"
    for word in ["one", "two", "six", "ten"]:
        file.write_text(word)
        os.utime(file, (0, 0))
        assert gpt2.decode(tokenloom.causal(file, tokenizer=gpt2)[0]["input_ids"][:1]) == word


def test_the_cache_may_lie_among_the_inputs(bert: Tokenizer, corpus: Path, tmp_path: Path) -> None:
    shutil.copy(corpus, tmp_path)
    first = tokenloom.mlm(tmp_path, tokenizer=bert, cache_dir=tmp_path)
    assert tokenloom.mlm(tmp_path, tokenizer=bert, cache_dir=tmp_path).cache_files == first.cache_files


@pytest.mark.parametrize("which", [0, 1])
def test_damage_is_refused_when_read_and_mended_when_made(bert: Tokenizer, corpus: Path, which: int) -> None:
    options = {"tokenizer": bert, "max_length": 64, "pairs": "none"}
    dataset = tokenloom.mlm(corpus, **options)
    expected, pickled, file = dataset[:], pickle.dumps(dataset), dataset.cache_files[which]
    whole = file.read_bytes()
    rng = random.Random(which)
    places = [rng.randrange(len(whole) // 2) for _ in range(6)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x80]) + whole[at + 1 :] for at in places]
    for damaged in [b"", whole[:-1], whole[8:], whole + b"\0" * 8, *flipped]:
        file.unlink()
        file.write_bytes(damaged)
        with pytest.raises(tokenloom.TokenloomError, match="damaged"):
            pickle.loads(pickled)[:]
        assert_same(tokenloom.mlm(corpus, **options)[:], expected)
        assert file.read_bytes() == whole


def test_processes_that_start_together_tokenize_once(corpus: Path, cache: Path) -> None:
    script = """if True:
        import sys, time, tokenloom
        tokenizer = tokenloom.Tokenizer.load(sys.argv[2])
        def slowly(progress):
            if progress.activity == "Tokenizing" and not progress.done:
                print("tokenized", time.sleep(0.3) or "")
        print("ready", flush=True)
        input()
        print(tokenloom.mlm(sys.argv[1], tokenizer=tokenizer, progress=slowly)[:]["input_ids"].sum())
    """
    command = [sys.executable, "-c", script, corpus, hub_folder(UNCASED)]
    children = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(3)
    ]
    assert [child.stdout.readline() for child in children] == ["ready\n"] * 3
    for child in children:
        print(file=child.stdin, flush=True)
    said = [child.communicate()[0].split() for child in children]
    assert sum(words.count("tokenized") for words in said) == 1
    assert len({int(words[-1]) for words in said}) == 1
    assert sorted(file.suffix for file in cache.iterdir() if file.is_file()) == [".plan", ".tokens"]


def test_a_killed_build_is_cleared_away(bert: Tokenizer, corpus: Path, cache: Path) -> None:
    script = """if True:
        import os, sys, tokenloom
        tokenloom.mlm(sys.argv[1], tokenizer=sys.argv[2], progress=lambda _: os._exit(9))
    """
    assert subprocess.run([sys.executable, "-c", script, corpus, hub_folder(UNCASED)]).returncode == 9
    assert [*cache.glob(".*.partial")]
    tokenloom.mlm(corpus, tokenizer=bert)
    assert sorted(file.suffix for file in cache.iterdir() if file.is_file()) == [".plan", ".tokens"]


@pytest.fixture
def store(bert: Tokenizer, tmp_path: Path) -> Path:
    text = write(tmp_path / "a.jsonl", as_jsonl(documents(12, sentences=(2, 4))))
    tokenloom.run("encode", text, tokenizer=bert, sentences=True, output=tmp_path / "store")
    return tmp_path / "store"


def test_a_store_gives_the_examples_of_its_text(bert: Tokenizer, store: Path) -> None:
    expected = tokenloom.mlm(store.with_name("a.jsonl"), tokenizer=bert, max_length=32)[:]
    assert_same(tokenloom.mlm(store, tokenizer=bert, max_length=32)[:], expected)


def test_a_store_of_another_tokenizer_is_refused(bert: Tokenizer, store: Path) -> None:
    tokenloom.mlm(store, tokenizer=bert)
    with pytest.raises(InputError, match="made with another tokenizer"):
        tokenloom.mlm(store, tokenizer=hub_folder(CASED))
    store.with_suffix(".json").unlink()
    small = Tokenizer.train(documents=["abc abc"], vocab_size=258, special_token="<|endoftext|>")
    with pytest.raises(InputError, match="use the tokenizer that made the store"):
        tokenloom.causal(store, tokenizer=small)


def test_a_store_of_documents_is_refused_for_pairs_even_if_cached(
    bert: Tokenizer, corpus: Path, tmp_path: Path
) -> None:
    tokenloom.run("encode", corpus, tokenizer=bert, output=tmp_path / "whole")
    tokenloom.mlm(tmp_path / "whole", tokenizer=bert, pairs="none")
    with pytest.raises(InputError, match="pairs need sentences"):
        tokenloom.mlm(tmp_path / "whole", tokenizer=bert)


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_damaged_index_is_refused(bert: Tokenizer, store: Path, has_manifest: bool) -> None:
    if not has_manifest:
        store.with_suffix(".json").unlink()
    tokenloom.mlm(store, tokenizer=bert)
    index = store.with_suffix(".idx")
    whole = index.read_bytes()
    cut = [whole[:size] for size in (0, 20, 34, len(whole) // 2, len(whole) - 1)]
    places = [0, 9, 17, 18, 25, 26, 33, *range(34, len(whole), 37)]
    for damaged in cut + [whole[:at] + bytes([whole[at] ^ 0xC0]) + whole[at + 1 :] for at in places]:
        index.write_bytes(damaged)
        with pytest.raises(InputError, match=r"store\.idx: the token store is damaged"):
            tokenloom.mlm(store, tokenizer=bert)
