"""--validation-fraction holds out whole documents."""

from pathlib import Path

import pytest
from support.cli import refusal, succeed
from support.corpora import as_jsonl
from support.examples import Example, make, read_examples
from support.reference import UNCASED, reference

VOCABULARY = reference(UNCASED).get_vocab()
# Each document repeats a word of its own, and each comes twice.
WORDS = sorted(word for word in VOCABULARY if word.isascii() and word.isalpha())[:1000]
CORPUS = as_jsonl([f"{word} {word}"] * 3 for word in WORDS * 2)
JOBS = [["mlm", "--mask=none"], ["causal", "--eos-token=[SEP]"], ["dialogue", "--eos-token=[SEP]"]]


def words_in(examples: list[Example]) -> set[int]:
    return {id for example in examples for id in example["input_ids"] if id > VOCABULARY["[MASK]"]}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("container", ["npz", "shelve"])
def test_no_text_is_on_both_sides(tmp_path: Path, job: list[str], container: str) -> None:
    flags = [*job[1:], "--validation-fraction=0.2", "--max-length=16", "--format", container]
    made = make(tmp_path, job[0], CORPUS, *flags, model=UNCASED, name="in.jsonl")
    held_out = read_examples(made.folder, "validation")
    assert words_in(made.examples) ^ words_in(held_out) == {VOCABULARY[word] for word in WORDS}
    assert 150 < len(words_in(held_out)) < 250
    assert made.statistics["validation_documents"] == 2 * len(words_in(held_out))
    assert made.statistics["validation_examples"] == len(held_out)
    succeed("verify", made.folder)


def test_the_seed_chooses_the_documents(tmp_path: Path) -> None:
    flags = ["--mask=none", "--validation-fraction=0.5", "--max-length=16"]
    first, second = (
        words_in(
            make(tmp_path, "mlm", CORPUS, *flags, "--seed", seed, model=UNCASED, name="in.jsonl").examples
        )
        for seed in (1, 2)
    )
    assert 200 < len(first & second) < 300


def test_a_side_with_too_little_is_refused(corpus: Path, out: Path, bert: list) -> None:
    message = refusal("mlm", corpus, *bert, "--output", out, "--validation-fraction=0.0001")
    assert "holds out 0 of 30 documents" in message
    assert not out.exists()
