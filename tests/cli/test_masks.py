"""Which tokens are chosen for prediction. The checker holds the rules; these are the cases that try them."""

import random
from pathlib import Path

import pytest
from support.corpora import chinese_sentence, documents, english_sentence, mixed_scripts, plain_sentence
from support.mlm_checker import Row, Rules
from support.mlm_run import MlmRun
from support.reference import CASED, MULTILINGUAL, ROBERTA, UNCASED, reference


def mask_rate(rows: list[Row]) -> float:
    return sum(len(row.chosen) for row in rows) / sum(len(row.ids) for row in rows)


def test_a_quota_of_one_half_rounds_to_even(tmp_path: Path) -> None:
    rules = Rules(64, mask_probability=0.25)
    rows = MlmRun(tmp_path, documents(200, sentences=(1, 5)), rules).rows
    quotas = {len(row.ids): len(row.chosen) for row in rows}
    assert [quotas[length] for length in (26, 30, 34, 38)] == [6, 8, 8, 10]


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        (Rules(64, max_predictions=2), {2}),
        (Rules(64, mask_probability=0.001), {1}),
        (Rules(16, mask_probability=1), {13}),
    ],
)
def test_the_quota_has_bounds(tmp_path: Path, rules: Rules, counts: set[int]) -> None:
    rows = MlmRun(tmp_path, documents(40, plain_sentence(9)), rules).rows
    assert {len(row.chosen) for row in rows} == counts


@pytest.mark.parametrize("mask", ["token", "word"])
@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
def test_special_text_and_unknown_tokens_are_never_special_choices(
    tmp_path: Path, model: str, mask: str
) -> None:
    def sentence(rng: random.Random) -> str:
        return f"{english_sentence(rng)} {rng.choice(['[SEP]', '[MASK]', '</s>', '<mask>', '🧵 🧵 🧵'])}"

    run = MlmRun(tmp_path, documents(40, sentence), Rules(64, mask), model=model)
    assert any(run.checker.unk in row.ids for row in run.rows) == (model == UNCASED)


@pytest.mark.parametrize("model", [UNCASED, CASED, MULTILINGUAL, ROBERTA])
@pytest.mark.parametrize("sentence", [english_sentence, chinese_sentence])
def test_whole_words_at_the_asked_rate(tmp_path: Path, model: str, sentence: object) -> None:
    rows = MlmRun(tmp_path, documents(60, sentence), Rules(128, "word"), model=model).rows
    # These vocabularies know so few Han characters that the quota can exceed the tokens that may be chosen.
    sparse = sentence is chinese_sentence and model in (UNCASED, CASED)
    assert mask_rate(rows) == pytest.approx(0.15, abs=0.02 if sparse else 0.005)


@pytest.mark.parametrize("model", [UNCASED, MULTILINGUAL, ROBERTA])
def test_whole_words_in_many_scripts(tmp_path: Path, model: str) -> None:
    lines = [line for text in mixed_scripts(200) if (line := " ".join(text.replace("\ufeff", "").split()))]
    corpus = [lines[start : start + 5] for start in range(0, len(lines), 5)]
    rows = MlmRun(tmp_path, corpus, Rules(256, "word"), model=model).rows
    assert mask_rate(rows) == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize(("marks", "sentence"), [(",.", english_sentence), ("的一是", chinese_sentence)])
def test_punctuation_and_han_start_words_without_a_space(
    tmp_path: Path, marks: str, sentence: object
) -> None:
    rows = MlmRun(tmp_path, documents(60, sentence), Rules(128, "word"), model=ROBERTA).rows
    ids = {reference(ROBERTA).encode(mark, add_special_tokens=False).ids[0] for mark in marks}
    with_previous = [at - 1 in row.chosen for row in rows for at in row.chosen if row.ids[at] in ids]
    assert sum(with_previous) < 0.3 * len(with_previous)


@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
def test_a_word_longer_than_the_quota_is_split(tmp_path: Path, model: str) -> None:
    corpus = documents(40, lambda rng: "".join(rng.choices("qxzjkv", k=60)), sentences=(2, 6))
    rows = MlmRun(tmp_path, corpus, Rules(64, "word"), model=model).rows
    assert all(row.chosen for row in rows)
    assert mask_rate(rows) == pytest.approx(0.15, abs=0.02)
