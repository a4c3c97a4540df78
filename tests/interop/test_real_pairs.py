"""The checker passes examples made from a slice of each real corpus."""

from pathlib import Path

import pytest
from support.cli import succeed
from support.corpora import as_jsonl, write
from support.hub_files import hub_folder
from support.megatron import read_store
from support.mlm_checker import Checker, Rules
from support.mlm_run import MlmRun
from support.reference import MULTILINGUAL, ROBERTA, UNCASED, reference, reference_ids
from support.source_text import Source

each_model = pytest.mark.parametrize("model", [UNCASED, MULTILINGUAL, ROBERTA])


@pytest.fixture
def sample(texts: list[str]) -> list[str]:
    return [text[:4000] for text in texts[:: max(1, len(texts) // 120)]]


@each_model
def test_lines(tmp_path: Path, sample: list[str], model: str) -> None:
    corpus = [[line.strip() for line in text.splitlines() if line.strip()] for text in sample]
    run = MlmRun(tmp_path, [document for document in corpus if document], Rules(128), model=model)
    assert {row.label for row in run.rows} == {0, 1}


@each_model
def test_split_sentences_with_whole_words(tmp_path: Path, sample: list[str], model: str) -> None:
    """The cuts are the product's own, so first show that they lose nothing but white space."""
    tokenizer, rules = reference(model), Rules(mask="word")
    flags = [write(tmp_path / "corpus.jsonl", as_jsonl(sample)), "--tokenizer", hub_folder(model)]
    succeed("encode", *flags, "--sentences", "--output", tmp_path / "store")
    store = read_store(tmp_path / "store")

    def visible(ids: list[int]) -> str:
        return "".join(tokenizer.decode(ids, skip_special_tokens=False).split())

    expected = [visible(ids) for ids in reference_ids(tokenizer, sample)]
    assert [visible(ids.tolist()) for ids in store.documents()] == expected

    succeed("mlm", *flags, *rules.flags(), "--output", tmp_path / "out")
    rows = Checker(Source(store.sentences()), tokenizer, rules).check_folder(tmp_path / "out")
    rate = sum(len(row.chosen) for row in rows) / sum(len(row.ids) for row in rows)
    assert rate == pytest.approx(0.15, abs=0.005)
