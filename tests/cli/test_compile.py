"""A compiled tokenizer is the one that it was made from."""

import json
from pathlib import Path

import pytest
from support.alignments import reference_text
from support.cli import contents, refusal, succeed
from support.corpora import as_jsonl, mixed_scripts, write
from support.families import FAMILIES, awkward_texts, family
from support.hub_files import hub_folder
from support.reference import GPT2, ROBERTA, UNCASED, reference_ids
from support.same_ids import printed_ids
from support.tricky_text import TRICKY

TEXTS = [*TRICKY, *awkward_texts(300), *mixed_scripts(30), "so unreachable"]


def compiled(folder: Path, *arguments: object) -> Path:
    succeed("compile", *arguments, "--output", folder / "a.loom")
    return folder / "a.loom"


@pytest.mark.parametrize("name", FAMILIES)
def test_ids_text_and_fingerprint(tmp_path: Path, name: str) -> None:
    case = family(name)
    file, corpus = compiled(tmp_path, *case.arguments), write(tmp_path / "a.jsonl", as_jsonl(TEXTS))
    ids = reference_ids(case.reference, TEXTS)
    assert printed_ids(corpus, "--tokenizer", file) == ids
    lines = "".join(f"{json.dumps(each)}\n" for each in ids).encode()
    decoded = succeed("decode", "-", "--tokenizer", file, stdin=lines).stdout.decode()
    assert decoded == "".join(f"{reference_text(case, each)}\n" for each in ids)

    def stored(folder: Path, *tokenizer: object) -> tuple[bytes, object]:
        flags = ["--add-special-tokens", "--allow-special", "--output", folder / "store"]
        succeed("encode", corpus, *flags, "--tokenizer", *tokenizer)
        return (folder / "store.bin").read_bytes(), json.loads((folder / "store.json").read_text())[
            "tokenizer"
        ]

    assert stored(tmp_path / "ours", file) == stored(tmp_path / "source", *case.arguments)
    assert compiled(tmp_path / "again", file).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
def test_shards_are_the_same(tmp_path: Path, corpus: Path, model: str) -> None:
    for name, tokenizer in {
        "ours": compiled(tmp_path, hub_folder(model)),
        "source": hub_folder(model),
    }.items():
        succeed(
            "mlm", corpus, "--tokenizer", tokenizer, "--output", tmp_path / name, "--layout=hf", "--mask=word"
        )
    assert contents(tmp_path / "ours") == contents(tmp_path / "source")


def test_options_are_kept_and_more_can_be_given(tmp_path: Path) -> None:
    vocabulary = write(tmp_path / "vocab.txt", b"[UNK]\nhi\nHi\n[END]\n")
    file = compiled(tmp_path, vocabulary, "--lowercase", "--special-token", "<a>", "--eos-token", "[END]")
    flags = ["-", "--tokenizer", file, "--allow-special", "--append-eos"]
    assert printed_ids(*flags, stdin=b"Hi <a> <b>") == [[1, 4, 0, 0, 0, 3]]
    assert printed_ids(*flags, "--special-token=<b>", stdin=b"Hi <a> <b>") == [[1, 4, 5, 3]]
    assert printed_ids(*flags, "--eos-token=<a>", stdin=b"Hi") == [[1, 4]]
    assert "contradicts" in refusal("encode", *flags, "--no-lowercase", status=2)


@pytest.mark.parametrize("name", ["a.loom", "renamed"])
def test_files_beside_it_change_nothing(tmp_path: Path, name: str) -> None:
    file = compiled(tmp_path, hub_folder(GPT2)).rename(tmp_path / name)
    write(tmp_path / "tokenizer_config.json", b'{"eos_token": "a", "additional_special_tokens": ["b"]}')
    assert printed_ids("-", "--tokenizer", file, "--append-eos", stdin=b"a") == [[64, 50256]]
    assert (
        succeed("decode", "-", "--tokenizer", file, "--skip-special-tokens", stdin=b"[65]").stdout == b"b\n"
    )


def test_only_overwrite_replaces_another_file(tmp_path: Path) -> None:
    file = compiled(tmp_path, hub_folder(GPT2))
    first = contents(tmp_path)
    compiled(tmp_path, hub_folder(GPT2))
    assert "--overwrite" in refusal("compile", hub_folder(UNCASED), "--output", file)
    assert contents(tmp_path) == first
    compiled(tmp_path, hub_folder(UNCASED), "--overwrite")
    assert list(contents(tmp_path)) == ["a.loom"]
    assert printed_ids("-", "--tokenizer", file, stdin=b"Hello") == [[7592]]


def test_misuse(tmp_path: Path) -> None:
    assert ".loom" in refusal("compile", hub_folder(GPT2), "--output", tmp_path / "a.json", status=2)
    assert "one tokenizer" in refusal("compile", "--output", tmp_path / "a.loom", status=2)
    assert contents(tmp_path) == {}


def test_damage_is_named(tmp_path: Path) -> None:
    whole = compiled(tmp_path, hub_folder(GPT2)).read_bytes()
    for content, cause in [
        (whole[:-1], "cut short"),
        (whole[:9], "cut short"),
        (whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:], "damaged"),
        (whole.replace(b"\r\n", b"\n"), "copied as text"),
        (whole[:7] + b"\x02" + whole[8:], "newer Tokenloom"),
        (b"<!doctype html>", "no compiled tokenizer"),
    ]:
        message = refusal("encode", "-", "--tokenizer", write(tmp_path / "b.loom", content))
        assert cause in message
        assert "b.loom" in message
