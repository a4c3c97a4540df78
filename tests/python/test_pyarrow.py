"""Compressed files and tables, with pyarrow in the place of the command's plug-in."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
import tokenloom
from support.cli import contents, succeed
from support.corpora import documents, write
from support.hub_files import hub_folder
from support.packed import as_arrow, as_parquet, every_form, table_of, tables_with_a_long_cell
from support.python_api import assert_same
from support.reference import UNCASED
from tokenloom import Tokenizer

TEXTS = [" ".join(document) for document in documents(600)]


def test_every_form_gives_the_same_ids_and_examples(tmp_path: Path, bert: Tokenizer) -> None:
    ids = bert.encode_batch(TEXTS).tolist()
    examples = tokenloom.mlm(documents=TEXTS, tokenizer=bert)[:]
    for name, content in every_form(TEXTS).items():
        file = write(tmp_path / (os.fsdecode(b"\xff ") + name), content)
        assert bert.encode_files(file, threads=2).tolist() == ids, name
        assert_same(tokenloom.mlm(file, tokenizer=bert)[:], examples)


def test_nested_fields(tmp_path: Path, bert: Tokenizer) -> None:
    records = [{"a": {"b": "no", "c": text}, "a.b": text} for text in TEXTS[:50]]
    file = write(tmp_path / "in.parquet", as_parquet(pa.Table.from_pylist(records)))
    expected = tokenloom.mlm(documents=TEXTS[:50], tokenizer=bert)[:]
    for field in ("a.b", "a.c"):
        assert_same(tokenloom.mlm(file, tokenizer=bert, text_field=field)[:], expected)
        assert_same(tokenloom.mlm(documents=records, tokenizer=bert, text_field=field)[:], expected)


@pytest.mark.parametrize("compress", [False, True])
def test_parquet_shards_are_the_commands(tmp_path: Path, bert: Tokenizer, compress: bool) -> None:
    file = write(tmp_path / "in.parquet", as_parquet(table_of(TEXTS)))
    options = {"tokenizer": bert, "max_length": 4096, "pairs": "none", "dupe_factor": 2}
    tokenloom.run("mlm", file, output=tmp_path / "ours", format="parquet", compress=compress, **options)
    flags = [
        "--max-length=4096",
        "--pairs=none",
        "--dupe-factor=2",
        "--format=parquet",
        *["--compress"] * compress,
    ]
    succeed("mlm", file, "--tokenizer", hub_folder(UNCASED), "--output", tmp_path / "cli", *flags)
    assert contents(tmp_path / "ours") == contents(tmp_path / "cli")
    assert_same(tokenloom.open(tmp_path / "ours")[:], tokenloom.mlm(file, **options)[:])


def test_a_damaged_table_is_an_input_error(tmp_path: Path, bert: Tokenizer) -> None:
    table = table_of(TEXTS)
    damaged = {
        "cut.parquet": as_parquet(table)[:-1],
        "cut.arrow": as_arrow(table)[:-8],
        "joined.arrow": as_arrow(table) * 2,
    }
    for name, content in damaged.items():
        with pytest.raises(tokenloom.InputError, match=f"{name}: the table cannot be read"):
            bert.encode_files(write(tmp_path / name, content))


def test_a_document_past_the_limit_is_named_within_2_gib(tmp_path: Path) -> None:
    script = """if True:
        import resource, sys, tokenloom
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        for path in sys.argv[2:]:
            try:
                tokenloom.Tokenizer.load(sys.argv[1]).encode_files(path, threads=2)
            except tokenloom.InputError as error:
                print(error)"""
    tables = tables_with_a_long_cell(2**30 + 1)
    files = [write(tmp_path / name, content) for name, (content, _) in tables.items()]
    said = subprocess.check_output([sys.executable, "-c", script, hub_folder(UNCASED), *files], text=True)
    for file, line in zip(files, said.splitlines(), strict=True):
        assert "limit of 1 GiB" in line.partition(f"{file}:{tables[file.name][1]}: ")[2]
    assert "the row group" in said


def test_pyarrow_is_needed_only_for_tables(tmp_path: Path, corpus: Path) -> None:
    script = """if True:
        import sys, tokenloom
        sys.modules["pyarrow"] = None
        for path in sys.argv[2:]:
            print(len(tokenloom.Tokenizer.load(sys.argv[1]).encode_files(path)))"""
    table = write(tmp_path / "in.parquet", as_parquet(table_of(TEXTS)))
    result = subprocess.run(
        [sys.executable, "-c", script, hub_folder(UNCASED), corpus, table], capture_output=True
    )
    assert result.stdout == b"120\n"
    assert b"in.parquet: Parquet and Arrow need pyarrow" in result.stderr
