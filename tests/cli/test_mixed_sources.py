"""Inputs that could be mistaken for others: stores beside text, earlier output, JSON taken for text."""

import bz2
import json
import tarfile

import pytest
from support.cli import refusal, succeed
from support.hub_files import hub_folder

TEXT = "One cat sat.\nIt was warm.\n\nTwo dogs ran.\nThey were fast.\n"
RECORDS = '{"text": "A bird sang."}\n' * 3


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(TEXT)
    return tmp_path


def line(words):
    return [*words.split(), "--tokenizer", hub_folder("FacebookAI/roberta-base")]


def statistics(folder):
    return json.loads((folder / "manifest.json").read_text())["statistics"]


def test_a_corpus_named_like_a_stores_manifest_is_the_corpus(folder):
    succeed(*line("encode in/a.txt --output corpus"))
    (folder / "corpus.json").write_text(RECORDS)
    succeed(*line("causal corpus.json --output out"))
    assert statistics(folder / "out")["documents"] == 3


def test_a_folder_leaves_out_earlier_shards(folder):
    for output in ("in/first", "in/second"):
        succeed(*line(f"causal in --format jsonl --output {output}"))
        assert statistics(folder / output)["documents"] == 2
    assert b"One cat sat." in succeed(*line("decode in/first")).stdout


def test_a_folder_of_text_and_its_store_is_not_read_twice():
    succeed(*line("encode in --output in/store"))
    assert "same documents" in refusal(*line("causal in --output out"))


def test_overwrite_never_takes_an_input(folder):
    succeed(*line("causal in --format jsonl --output out"))
    again = line("causal out/part-000.jsonl --input-format text --output out --overwrite")
    assert "replace this input" in refusal(*again)
    assert (folder / "out/part-000.jsonl").exists()


def test_a_stores_end_tokens_stay_out_of_pairs(folder):
    succeed(*line("encode in --sentences --append-eos --output store"))
    succeed(*line("mlm store --output from-store"))
    succeed(*line("mlm in --output from-text"))
    assert (folder / "from-store/part-000.npz").read_bytes() == (
        folder / "from-text/part-000.npz"
    ).read_bytes()


@pytest.mark.parametrize(
    ("made", "used", "cause"),
    [
        ("--sentences", "causal", "line ends"),
        ("--add-special-tokens", "causal --prepend-bos", "already framed"),
        ("--sentences --append-eos --eos-token <pad>", "mlm", "another end token"),
    ],
)
def test_a_store_that_would_give_other_rows_than_its_text_is_refused(made, used, cause):
    succeed(*line(f"encode in {made} --output store"))
    assert cause in refusal(*line(f"{used} store --output out"))


def test_json_lines_are_not_taken_for_text_unasked():
    assert "--input-format jsonl" in refusal(*line("encode -"), stdin=RECORDS.encode())
    assert succeed(*line("encode - --input-format text"), stdin=RECORDS.encode()).stdout.count(b"\n") == 1


@pytest.mark.parametrize("kind", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_archives_are_named(kind):
    with tarfile.open("packed", "w", format=kind) as archive:
        archive.add("in")
    assert "tar archive" in refusal(*line("encode packed"))
    assert "bzip2" in refusal(*line("encode -"), stdin=bz2.compress(TEXT.encode(), 1))


@pytest.mark.parametrize(
    ("job", "text", "status", "cause"),
    [
        ("dialogue --input-format jsonl", '{"text": ["hi", " ", "ok"]}', 1, "a turn has no words"),
        ("dialogue --input-format jsonl --turn-weights", '{"text": ["0.0 a", "1.0 b"]}', 2, "tab-separated"),
        ("causal --input-format tsv --quoted", 'hi\t"line one\nline two"\n', 1, "does not close"),
    ],
)
def test_records_that_would_be_misread(job, text, status, cause):
    assert cause in refusal(*line(f"{job} - --output out"), stdin=text.encode(), status=status)


def test_turns_that_are_cut_are_counted(folder):
    succeed(*line("dialogue - --input-format tsv --two-turn --output out"), stdin=b"a EOS b EOS c\td\n")
    assert statistics(folder / "out")["unused_turns"] == 2


def test_a_named_header_is_no_turn_without_a_weight(folder):
    (folder / "chat.tsv").write_text("ctx\tresp\n0.0 hi\t1.0 hello\n")
    succeed(*line("as dialogpt --corpus chat.tsv --header --output out"))
    assert statistics(folder / "out")["examples"] == 1
