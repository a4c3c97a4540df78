"""The programs that train on our files read them, and get the values that NumPy gets from the same job's npz.

CI holds the bytes to tests/support/accepted_hashes.json. With TOKENLOOM_ACCEPT=1, a run here rewrites it."""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from support.cli import succeed
from support.consumer_cases import ACCEPTED, CASES, accepted, build, digest
from support.corpora import as_jsonl, as_text, documents, write
from support.examples import END, Example, gpt2_ids, make, read_examples
from support.hub_files import hub_folder
from support.reference import GPT2, MULTILINGUAL, UNCASED, reference, reference_ids
from support.shards import read_manifest

ROOT = Path(__file__).resolve().parents[2]


def consume(folder: Path, reader: str, calls: list[list[Any]]) -> list[Any]:
    part = "mindspore" if reader == "mindspore" else "consumers"
    subprocess.run([sys.executable, ROOT / "tools/toolchain/install.py", part], check=True)
    # -E, since our PYTHONPATH has other versions of their packages.
    command = [ROOT / ".toolchain" / part / "bin/python", "-E", Path(__file__).with_name("consume.py")]
    subprocess.run(
        [*command, reader, folder / "read.json"], input=json.dumps(calls, default=str).encode(), check=True
    )
    return json.loads((folder / "read.json").read_bytes())


def built(folder: Path, *containers: str) -> list[Path]:
    return [build(case, folder) for case in CASES if case.split("-")[1].removesuffix(".gz") in containers]


def shards_in(output: Path) -> list[Path]:
    return sorted(file for file in output.glob("part-*") if file.suffix != ".db")


def values_of(rows: list[dict[str, list]]) -> list[Example]:
    return [{name: values for name, (_, values) in row.items()} for row in rows]


def accept(output: Path, found: list[Example]) -> None:
    assert found == read_examples(build(f"{output.name.split('-')[0]}-npz", output.parent)), output.name
    if os.environ.get("TOKENLOOM_ACCEPT") == "1":
        hashes = accepted() | {output.name: digest(output)}
        ACCEPTED.write_text(
            json.dumps({case: hashes[case] for case in CASES if case in hashes}, indent=2) + "\n"
        )
    assert digest(output) == accepted()[output.name]


def test_numpy_and_shelve(tmp_path: Path) -> None:
    for output in built(tmp_path, "npz", "npy", "shelve"):
        accept(output, read_examples(output))


def test_hugging_face_datasets(tmp_path: Path) -> None:
    outputs = built(tmp_path, "jsonl")
    calls = [[shards_in(output), tmp_path / "cache"] for output in outputs]
    for output, rows in zip(outputs, consume(tmp_path, "datasets", calls), strict=True):
        accept(output, rows)


def test_hugging_face_datasets_loads_parquet_by_folder(tmp_path: Path) -> None:
    outputs = built(tmp_path, "parquet")
    corpus = write(tmp_path / "in.jsonl", as_jsonl(documents(100)))
    made = {}
    for name, flags in {"one": [], "split": ["--validation-fraction=0.2"]}.items():
        for container in ("parquet", "jsonl"):
            made[name, container] = output = tmp_path / name / container
            succeed(
                "mlm",
                corpus,
                "--tokenizer",
                hub_folder(UNCASED),
                *flags,
                "--format",
                container,
                "--output",
                output,
            )
    calls = [
        [output, tmp_path / "cache"]
        for output in [made["one", "parquet"], made["split", "parquet"], *outputs]
    ]
    one, split, *others = consume(tmp_path, "datasets_folder", calls)
    for output, splits in zip(outputs, others, strict=True):
        accept(output, splits["train"])

    def rows(file: Path) -> list[Example]:
        return [*map(json.loads, file.read_text().splitlines())]

    assert one == {"train": rows(made["one", "jsonl"] / "part-000.jsonl")}
    assert split == {
        "train": rows(made["split", "jsonl"] / "part-000.jsonl"),
        "validation": rows(made["split", "jsonl"] / "validation-000.jsonl"),
    }


def test_we_read_what_hugging_face_datasets_saves(tmp_path: Path) -> None:
    texts = [" ".join(document) for document in documents(3000)]
    corpus = write(tmp_path / "in.jsonl", as_jsonl(texts))
    consume(tmp_path, "datasets_save", [[tmp_path / "saved", corpus, tmp_path / "cache"]])
    assert any((tmp_path / "saved").glob("cache-*.arrow"))
    printed = succeed("encode", tmp_path / "saved", "--tokenizer", hub_folder(GPT2)).stdout
    assert [*map(json.loads, printed.splitlines())] == [*map(gpt2_ids, texts)]


def test_tensorflow(tmp_path: Path) -> None:
    outputs = built(tmp_path, "tfrecord")
    calls = [[shards_in(output), read_manifest(output)["fields"]] for output in outputs]
    for output, rows in zip(outputs, consume(tmp_path, "tensorflow", calls), strict=True):
        accept(output, values_of(rows))


def page_types(shard: Path) -> list[str]:
    content = shard.read_bytes()
    return [
        page["page_type"]
        for page in json.loads(content[8 : 8 + struct.unpack_from("<Q", content)[0]])["page"]
    ]


def test_mindspore(tmp_path: Path) -> None:
    outputs = built(tmp_path, "mindrecord")
    assert all(
        page_types(shard).count("BLOB_DATA") > 1 for shard in shards_in(tmp_path / "mindspore-mindrecord")
    )
    calls = [[shards_in(output)[0], {"shuffle": False}] for output in outputs]
    for output, rows in zip(outputs, consume(tmp_path, "mindspore", calls), strict=True):
        dtypes = {name: field["dtype"] for name, field in read_manifest(output)["fields"].items()}
        assert {name: dtype for name, (dtype, _) in rows[0].items()} == dtypes
        accept(output, values_of(rows))


def test_mindspore_shuffles_and_shares_out_many_raw_pages(tmp_path: Path) -> None:
    corpus = write(tmp_path / "in.txt", as_text(documents(100)))
    flags = [
        "mlm",
        corpus,
        "--tokenizer",
        hub_folder(UNCASED),
        "--max-length=8",
        "--mask=none",
        "--dupe-factor=50",
        "--shards=2",
    ]
    for container in ("npz", "mindrecord"):
        succeed(*flags, "--format", container, "--output", tmp_path / container)
    shards = shards_in(tmp_path / "mindrecord")
    assert all(page_types(shard).count("RAW_DATA") > 1 for shard in shards)
    calls = [[shards[1], {"shuffle": True, "num_shards": 1, "shard_id": 0}]]
    found = values_of(consume(tmp_path, "mindspore", calls)[0])
    expected = read_examples(tmp_path / "npz")
    assert found != expected
    assert sorted(json.dumps(row, sort_keys=True) for row in found) == sorted(
        json.dumps(row, sort_keys=True) for row in expected
    )


def test_mindspores_gpt2_loader_reads_the_drop_ins_files(tmp_path: Path) -> None:
    lines = [" ".join(document) for document in documents(24, sentences=(1, 2))]
    corpus = write(tmp_path / "in.txt", "\n".join(lines).encode())
    files = ["--vocab_file", hub_folder(GPT2) / "vocab.json", "--merge_file", hub_folder(GPT2) / "merges.txt"]
    flags = ["--input_file", corpus, "--output_file", tmp_path / "my lm", "--max_seq_length=96", *files]
    succeed("as", "mindspore-gpt2", *flags, "--num_splits=12")
    options = {"shuffle": False, "columns_list": ["input_ids", "input_mask", "label_ids"]}
    (rows,) = consume(tmp_path, "mindspore", [[tmp_path / "my lm00", options]])
    for line, row in zip(lines, values_of(rows), strict=True):
        ids = [END, *gpt2_ids(line), END]
        padded = ids + [END] * (96 - len(ids))
        assert row == {
            "input_ids": padded,
            "label_ids": padded,
            "input_mask": [int(at < len(ids)) for at in range(96)],
        }


@pytest.mark.parametrize("model", [UNCASED, MULTILINGUAL])
def test_megatron_reads_our_stores_and_we_read_its_own(tmp_path: Path, model: str) -> None:
    texts = [*documents(40), [], *documents(40, seed=2)]
    ids = [reference_ids(reference(model), sentences) for sentences in texts]
    corpus = write(tmp_path / "in.jsonl", as_jsonl(texts))
    succeed(
        "as",
        "megatron",
        "--input",
        corpus,
        "--output-prefix",
        tmp_path / "our",
        "--tokenizer",
        hub_folder(model),
    )
    assert consume(tmp_path, "megatron_read", [[tmp_path / "our_text_document"]]) == [ids]

    consume(tmp_path, "megatron_write", [[tmp_path / "theirs", ids, reference(model).get_vocab_size()]])
    for extension in ("bin", "idx"):
        assert (tmp_path / f"theirs.{extension}").read_bytes() == (
            tmp_path / f"our_text_document.{extension}"
        ).read_bytes()
    from_store, from_text = (
        make(tmp_path, "mlm", source, "--pairs=order", "--mask=ngram", model=model)
        for source in (tmp_path / "theirs", corpus)
    )
    assert from_store.examples == from_text.examples
