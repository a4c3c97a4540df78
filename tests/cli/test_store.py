"""The Megatron token store that `encode --output` writes and `mlm` reads."""

import json
from pathlib import Path

import pytest
from support.cli import contents, refusal, succeed
from support.corpora import as_jsonl, as_text, documents, write
from support.hub_files import hub_folder
from support.megatron import read_store
from support.mlm_checker import size_and_crc
from support.reference import CASED, GPT2, MULTILINGUAL, ROBERTA, UNCASED, reference, reference_ids
from support.source_text import Source

CORPUS = documents(30)


@pytest.mark.parametrize(("model", "dtype"), [(GPT2, "uint16"), (MULTILINGUAL, "int32")])
def test_whole_documents_and_their_manifest(corpus: Path, out: Path, model: str, dtype: str) -> None:
    succeed("encode", corpus, "--tokenizer", hub_folder(model), "--output", out / "s")
    store = read_store(out / "s")
    expected = reference_ids(reference(model), ["\n".join(document) for document in CORPUS])
    assert store.sentences() == [[ids] for ids in expected]
    assert store.ids.dtype == dtype
    assert list(contents(out)) == ["s.bin", "s.idx", "s.json"]

    manifest = json.loads((out / "s.json").read_bytes())
    assert manifest["sequences"] == "documents"
    assert (manifest["statistics"]["documents"], manifest["statistics"]["tokens"]) == (30, len(store.ids))
    stated = [(file["bytes"], file["crc32"]) for file in manifest["inputs"] + manifest["files"]]
    assert stated == [size_and_crc(file) for file in (corpus, out / "s.bin", out / "s.idx")]


def test_an_end_token_closes_each_document(corpus: Path, out: Path) -> None:
    succeed("encode", corpus, "--tokenizer", hub_folder(GPT2), "--output", out, "--append-eos")
    expected = reference_ids(reference(GPT2), ["\n".join(document) for document in CORPUS])
    assert [ids.tolist() for ids in read_store(out).documents()] == [[*ids, 50256] for ids in expected]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lines.txt", as_text(CORPUS)),
        ("arrays.jsonl", as_jsonl(CORPUS)),
        ("paragraphs.jsonl", as_jsonl(" ".join(document) for document in CORPUS)),
    ],
    ids=["lines", "arrays", "paragraphs"],
)
def test_sentences_keep_the_space_between_them(tmp_path: Path, out: Path, name: str, content: bytes) -> None:
    file = write(tmp_path / name, content)
    succeed("encode", file, "--tokenizer", hub_folder(GPT2), "--output", out, "--sentences")
    assert read_store(out).sentences() == Source.of_lines(CORPUS, reference(GPT2)).documents


def test_titles_and_initials_do_not_end_a_sentence(out: Path) -> None:
    sentences = ["Dr. Smith read J. R. Tolkien.", " It took 3.5 days!", " Was it long?"]
    flags = ["--tokenizer", hub_folder(GPT2), "--output", out, "--sentences=split"]
    succeed("encode", "-", *flags, stdin="".join(sentences).encode())
    assert read_store(out).sentences() == [reference_ids(reference(GPT2), sentences)]


@pytest.mark.parametrize("model", [UNCASED, ROBERTA, MULTILINGUAL])
def test_a_store_gives_the_same_shards_as_its_text(tmp_path: Path, corpus: Path, model: str) -> None:
    tokenizer = ["--tokenizer", hub_folder(model)]
    succeed("encode", corpus, *tokenizer, "--sentences", "--output", tmp_path / "store")
    flags = [*tokenizer, "--max-length=64", "--mask=word", "--window-tokens=1000"]
    succeed("mlm", corpus, *flags, "--output", tmp_path / "a")
    succeed("mlm", tmp_path / "store", *flags, "--output", tmp_path / "b")
    assert (tmp_path / "a/part-000.npz").read_bytes() == (tmp_path / "b/part-000.npz").read_bytes()


def test_a_store_that_does_not_suit_is_refused(tmp_path: Path, corpus: Path, out: Path, bert: list) -> None:
    succeed("encode", corpus, *bert, "--output", tmp_path / "whole")
    assert "--sentences" in refusal("mlm", tmp_path / "whole", *bert, "--output", out)
    succeed("encode", corpus, "--tokenizer", hub_folder(CASED), "--sentences", "--output", tmp_path / "cased")
    assert "another tokenizer" in refusal("mlm", tmp_path / "cased", *bert, "--output", out)
    assert not out.exists()


@pytest.mark.parametrize("extension", ["bin", "idx"])
@pytest.mark.parametrize("damage", ["cut", "flipped"])
def test_a_damaged_store_is_refused(corpus: Path, out: Path, bert: list, extension: str, damage: str) -> None:
    prefix = corpus.with_name("store")
    succeed("encode", corpus, *bert, "--sentences", "--output", prefix)
    file = prefix.with_suffix(f".{extension}")
    content = bytearray(file.read_bytes())
    if damage == "cut":
        del content[-8:]
    else:
        content[50] ^= 1
    file.write_bytes(content)
    assert str(prefix) in refusal("mlm", prefix, *bert, "--output", out)
    assert not out.exists()
