"""Every family of tokenizers against the library that owns its files."""

import json
import random
from pathlib import Path

import pytest
from support.alignments import reference_text
from support.cli import refusal, succeed
from support.corpora import as_jsonl, mixed_scripts, write
from support.families import FAMILIES, awkward_texts, family
from support.hub_files import hub_folder
from support.reference import GPT2, T5, XLMR, reference_from, reference_ids
from support.same_ids import assert_same_ids, printed_ids
from support.tricky_text import TRICKY

TEXTS = [*TRICKY, *awkward_texts(1500), *mixed_scripts(100), "so unreachable"]


@pytest.mark.parametrize("name", FAMILIES)
def test_ids_and_decoded_text(name: str) -> None:
    case = family(name)
    assert_same_ids(TEXTS, case.reference, *case.arguments, cache=False)
    ids = reference_ids(case.reference, TEXTS[:600])
    lines = "".join(f"{json.dumps(each)}\n" for each in ids).encode()
    decoded = succeed("decode", "-", "--tokenizer", *case.arguments, stdin=lines).stdout.decode()
    assert decoded.split("\n") == "".join(f"{reference_text(case, each)}\n" for each in ids).split("\n")


@pytest.mark.parametrize("model", [GPT2, T5])
def test_added_special_tokens(tmp_path: Path, model: str) -> None:
    reference = reference_from(hub_folder(model))
    reference.add_special_tokens(["<txt>", "the", "<img>"])
    reference.encode_special_tokens = False
    texts = ["<txt>a <img> other<txt>", *TEXTS[:400]]
    flags = ["--tokenizer", hub_folder(model), "--allow-special", "--special-token", "<txt>", "the", "<img>"]
    assert printed_ids(write(tmp_path / "a.jsonl", as_jsonl(texts)), *flags) == reference_ids(
        reference, texts
    )


def test_scores_round_as_in_hugging_face_however_they_are_written(tmp_path: Path) -> None:
    """Each word is one piece or two, by the last bit of its score."""
    rng, pieces, words = random.Random(1), ['["<unk>", 0.0]'], []
    for number in range(900):
        left, right = chr(0x4E00 + 2 * number), chr(0x4E01 + 2 * number)
        scale = rng.choice([1, 1, 1e-7, 1e-40])
        first, second = -rng.uniform(1, 9) * scale, -rng.uniform(1, 9) * scale
        whole = rng.choice(["{!r}", "{:.17f}", "{:.18e}", "{:.19f}", "{:.60f}"]).format(first + second)
        if number % 6 == 0:
            whole = f"{(first + second) * 1e62:.0f}e-62"
        pieces += [f'["{left}", {first}]', f'["{right}", {second}]', f'["{left}{right}", {whole}]']
        words.append(left + right)
    model = f'{{"type": "Unigram", "unk_id": 0, "vocab": [{", ".join(pieces)}]}}'
    file = write(tmp_path / "tokenizer.json", f'{{"model": {model}}}'.encode())
    assert {len(ids) for ids in reference_ids(reference_from(tmp_path), words)} == {1, 2}
    assert_same_ids(words, reference_from(tmp_path), file, cache=False)


def test_a_split_pattern_is_never_guessed() -> None:
    file = family("tiktoken").source
    assert "--split-pattern" in refusal("encode", "-", "--tokenizer", file)
    assert "o200k" in refusal("encode", "-", "--tokenizer", file, "--split-pattern=o200", status=2)
    assert "\\w" in refusal("encode", "-", "--tokenizer", file, r"--split-pattern=\w+")
    backtracking = r"--split-pattern=(\p{L}+)+\d"
    assert "backtracking" in refusal(
        "encode", "-", "--tokenizer", file, backtracking, stdin=b"a" * 60 + b" 1"
    )


def test_a_folder_whose_class_renumbers_its_model_is_refused(tmp_path: Path) -> None:
    write(tmp_path / "sentencepiece.bpe.model", (hub_folder(XLMR) / "sentencepiece.bpe.model").read_bytes())
    write(tmp_path / "tokenizer_config.json", b'{"tokenizer_class": "XLMRobertaTokenizer"}')
    assert "XLMRobertaTokenizer" in refusal("encode", "-", "--tokenizer", tmp_path)


@pytest.mark.parametrize("kept", [0.001, 0.3, 0.99])
def test_a_truncated_model_is_refused(tmp_path: Path, kept: float) -> None:
    whole = (hub_folder(T5) / "spiece.model").read_bytes()
    file = write(tmp_path / "spiece.model", whole[: int(len(whole) * kept)])
    assert "truncated" in refusal("encode", "-", "--tokenizer", file)
