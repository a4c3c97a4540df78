"""Ids and decoded text equal those of Hugging Face `tokenizers`."""

import json
import random
import shutil
from pathlib import Path

import pytest
from support import code_points
from support.cli import refusal, succeed
from support.corpora import as_jsonl, mixed_scripts
from support.hub_files import hub_folder
from support.reference import (
    ALL_MODELS,
    CASED,
    GPT2,
    MULTILINGUAL,
    ROBERTA,
    UNCASED,
    reference,
    reference_from,
    reference_ids,
    served_folder,
)
from support.same_ids import assert_same_ids, printed_ids
from support.tricky_text import TRICKY

TEXTS = TRICKY + mixed_scripts(400)
FROM_STDIN = ["-", "--input-format", "jsonl", "--tokenizer"]


def decoded(ids: list[list[int]], model: str, *flags: str) -> list[str]:
    lines = "".join(f"{json.dumps(row)}\n" for row in ids).encode()
    result = succeed("decode", "-", "--tokenizer", hub_folder(model), "--format=jsonl", *flags, stdin=lines)
    return [json.loads(line)["text"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("model", ALL_MODELS)
def test_tricky_and_multilingual_text(model: str) -> None:
    folder = served_folder(model)
    assert_same_ids(TEXTS, reference(model), folder, cache=False)


@pytest.mark.parametrize("model", ALL_MODELS)
def test_every_code_point(model: str) -> None:
    """The reference is too slow here for more than one context each; tests/interop has the others."""
    folder = served_folder(model)
    context = code_points.BEFORE_A_CONTRACTION if model in (GPT2, ROBERTA) else code_points.BETWEEN_LETTERS
    basic = [character for character in code_points.ASSIGNED if character < "\u3400"]
    texts = code_points.in_context(code_points.EVERY, context)
    texts += code_points.in_context(basic, code_points.EVERYWHERE) + basic
    assert_same_ids(texts, reference(model), folder)


@pytest.mark.parametrize(
    ("model", "files", "named", "flags"),
    [
        (GPT2, "tokenizer.json", "tokenizer.json", []),
        (GPT2, "vocab.json merges.txt", "", []),
        (ROBERTA, "vocab.json merges.txt", "vocab.json", []),
        (ROBERTA, "vocab.json merges.txt tokenizer_config.json", "", []),
        (UNCASED, "tokenizer.json", "tokenizer.json", []),
        (UNCASED, "vocab.txt", "vocab.txt", []),
        (UNCASED, "vocab.txt tokenizer_config.json", "", []),
        (CASED, "vocab.txt", "", []),
        (CASED, "vocab.txt", "vocab.txt", ["--no-lowercase"]),
        (MULTILINGUAL, "vocab.txt tokenizer_config.json", "", []),
    ],
)
def test_each_file_form(tmp_path: Path, model: str, files: str, named: str, flags: list[str]) -> None:
    for file in files.split():
        shutil.copy(hub_folder(model) / file, tmp_path)
    ours = printed_ids(*FROM_STDIN, tmp_path / named, *flags, stdin=as_jsonl(TEXTS, escaped=True))
    assert ours == reference_ids(reference(model), TEXTS)


@pytest.mark.parametrize(("model", "flag"), [(CASED, "--lowercase"), (UNCASED, "--no-lowercase")])
def test_a_casing_flag_wins_over_the_configuration(tmp_path: Path, model: str, flag: str) -> None:
    for file in ("vocab.txt", "tokenizer_config.json"):
        shutil.copy(hub_folder(model) / file, tmp_path)
    expected = reference_ids(reference_from(tmp_path, lowercase=flag == "--lowercase"), TRICKY)
    assert printed_ids(*FROM_STDIN, tmp_path, flag, stdin=as_jsonl(TRICKY)) == expected


def test_a_hub_name() -> None:
    assert printed_ids(*FROM_STDIN, UNCASED, stdin=as_jsonl(TRICKY)) == reference_ids(
        reference(UNCASED), TRICKY
    )


def test_stored_truncation_and_padding_never_cut_a_corpus(tmp_path: Path) -> None:
    tokenizer = reference_from(hub_folder(UNCASED))
    tokenizer.enable_truncation(4)
    tokenizer.enable_padding(length=9)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    assert printed_ids(*FROM_STDIN, tmp_path, stdin=as_jsonl(TRICKY)) == reference_ids(
        reference(UNCASED), TRICKY
    )


@pytest.mark.parametrize("model", [GPT2, ROBERTA, UNCASED])
def test_special_tokens_when_asked_for(model: str) -> None:
    tokenizer = reference_from(hub_folder(model))
    tokenizer.encode_special_tokens = False
    flags = ["--allow-special", "--add-special-tokens"]
    ours = printed_ids(*FROM_STDIN, hub_folder(model), *flags, stdin=as_jsonl(TRICKY))
    assert ours == [encoding.ids for encoding in tokenizer.encode_batch(TRICKY)]


@pytest.mark.parametrize("model", ALL_MODELS)
def test_decoding(model: str) -> None:
    served_folder(model)
    tokenizer = reference(model)
    # In a random order, the tokens of a byte-level vocabulary also spell invalid UTF-8.
    every_id = random.Random(1).sample(range(tokenizer.get_vocab_size()), tokenizer.get_vocab_size())
    ids = reference_ids(tokenizer, TEXTS) + [every_id[at : at + 20] for at in range(0, len(every_id), 20)]
    assert decoded(ids, model) == tokenizer.decode_batch(ids, skip_special_tokens=False)
    assert decoded(ids, model, "--skip-special-tokens") == tokenizer.decode_batch(ids)


@pytest.mark.parametrize("line", [b"[30522]", b"[-1]", b"[1.5]", b"[1, 2", b'"text"', b"[4294967297]"])
def test_decode_refuses_what_is_not_ids(bert: list[object], line: bytes) -> None:
    assert ":2: " in refusal("decode", "-", *bert, stdin=b"[7592]\n" + line + b"\n")
