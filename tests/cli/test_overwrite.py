"""What a run does to output that is already there."""

import shutil
from pathlib import Path

import pytest
from support.cli import contents, refusal, succeed
from support.corpora import write
from support.hub_files import hub_folder
from support.reference import CASED


@pytest.fixture(params=["mlm", "encode"])
def job(request: pytest.FixtureRequest, corpus: Path, out: Path) -> list[object]:
    if request.param == "mlm":
        return ["mlm", corpus, "--shards=3", "--output", out]
    return ["encode", corpus, "--output", out / "store"]


def data_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix != ".json")


def test_the_identical_job_succeeds_without_writing(job: list, bert: list, out: Path) -> None:
    succeed(*job, *bert)
    before = {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in out.iterdir()}
    assert b"already complete" in succeed(*job, *bert, "--threads=3").stderr
    assert {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in out.iterdir()} == before


@pytest.mark.parametrize("damage", ["missing", "flipped"])
def test_the_identical_job_repairs_damage(job: list, bert: list, out: Path, damage: str) -> None:
    succeed(*job, *bert)
    before = contents(out)
    file = data_files(out)[1]
    if damage == "missing":
        file.unlink()
    else:
        file.write_bytes(before[file.name][:-1] + b"\xff")
    succeed(*job, *bert)
    assert contents(out) == before


@pytest.mark.parametrize("change", ["option", "tokenizer", "input"])
def test_another_job_needs_overwrite(job: list, bert: list, corpus: Path, out: Path, change: str) -> None:
    succeed(*job, *bert)
    before = contents(out)
    flags = bert
    if change == "option":
        flags = [*bert, "--documents=line" if job[0] == "encode" else "--seed=2"]
    elif change == "tokenizer":
        flags = ["--tokenizer", hub_folder(CASED)]
    else:
        corpus.write_bytes(corpus.read_bytes().replace(b" the ", b" one "))
    assert "--overwrite" in refusal(*job, *flags)
    assert contents(out) == before
    succeed(*job, *flags, "--overwrite")
    replaced = contents(out)
    shutil.rmtree(out)
    succeed(*job, *flags)
    assert replaced == contents(out) != before


def test_a_failed_overwrite_keeps_the_old_output(job: list, bert: list, corpus: Path, out: Path) -> None:
    succeed(*job, *bert)
    before = contents(out)
    corpus.write_bytes(corpus.read_bytes() + b"\xff")
    refusal(*job, *bert, "--overwrite")
    assert contents(out) == before


def test_overwrite_removes_our_files_and_no_others(corpus: Path, out: Path, bert: list) -> None:
    succeed("mlm", corpus, *bert, "--output", out, "--shards=3")
    write(out / "notes.txt", b"mine")
    succeed("mlm", corpus, *bert, "--output", out, "--format=jsonl", "--overwrite")
    assert list(contents(out)) == ["manifest.json", "notes.txt", "part-000.jsonl"]


@pytest.mark.parametrize("name", ["part-000.npz", "manifest.json"])
def test_a_strangers_file_is_never_replaced(corpus: Path, out: Path, bert: list, name: str) -> None:
    file = write(out / name, b"{}")
    assert str(file) in refusal("mlm", corpus, *bert, "--output", out, "--overwrite")
    assert contents(out) == {name: b"{}"}


def test_an_input_is_never_replaced(tmp_path: Path, bert: list) -> None:
    file = write(tmp_path / "a.json", b'{"text": "precious"}\n')
    refusal("encode", file, *bert, "--output", tmp_path / "a", "--overwrite")
    refusal("mlm", file, *bert, "--output", file, "--overwrite")
    assert contents(tmp_path) == {"a.json": b'{"text": "precious"}\n'}


def test_output_inside_the_input_folder_is_not_read_back(job: list, bert: list, tmp_path: Path) -> None:
    job[1] = tmp_path
    succeed(*job, *bert)
    assert b"already complete" in succeed(*job, *bert).stderr
