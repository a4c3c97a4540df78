"""Inputs, tokenizer, options and seed decide every output byte, and nothing else does."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from support.cli import contents, simd_targets, succeed
from support.corpora import as_jsonl, as_text, documents, mixed_scripts, write
from support.hub_files import hub_folder
from support.mlm_checker import Rules
from support.mlm_run import MlmRun
from support.reference import ROBERTA, UNCASED
from support.shards import read_manifest


@pytest.fixture(scope="module")
def large(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Several megabytes in each format, so that threads have many blocks to share."""
    folder = tmp_path_factory.mktemp("large")
    corpus = documents(1500)
    write(folder / "corpus.txt", as_text(corpus * 6))
    write(folder / "corpus.jsonl", as_jsonl(([" ".join(each) for each in corpus] + mixed_scripts(500)) * 5))
    return folder


def digest(folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest()[:16] for name, content in contents(folder).items()}


@pytest.mark.parametrize(
    ("name", "model", "job"),
    [
        ("corpus.txt", UNCASED, "mlm --max-length=128 --shards=3"),
        ("corpus.jsonl", ROBERTA, "mlm --mask=word --compress --window-tokens=200000"),
        ("corpus.jsonl", UNCASED, "mlm --format=jsonl --compress --max-length=128"),
        ("corpus.txt", ROBERTA, "encode"),
        ("corpus.jsonl", UNCASED, "encode --sentences=split"),
    ],
)
def test_threads_and_instruction_sets(tmp_path: Path, large: Path, name: str, model: str, job: str) -> None:
    def output(threads: int, simd: str | None = None) -> dict[str, str]:
        folder = tmp_path / f"{threads}-{simd}"
        place = folder / "store" if job.startswith("encode") else folder
        flags = ["--tokenizer", hub_folder(model), "--threads", threads, "--output", place]
        succeed(*job.split(), large / name, *flags, simd=simd)
        return digest(folder)

    expected = output(1)
    assert output(2) == expected
    assert output(7) == expected
    for target in simd_targets()[1:]:
        assert output(2, target) == expected, target


def test_printed_ids_keep_their_order_on_many_threads(large: Path, bert: list) -> None:
    outputs = {succeed("encode", large, *bert, "--threads", threads).stdout for threads in (1, 2, 7)}
    assert len(outputs) == 1


@pytest.mark.parametrize(("name", "form"), [("corpus.txt", "text"), ("corpus.jsonl", "jsonl")])
def test_standard_input(tmp_path: Path, large: Path, bert: list, name: str, form: str) -> None:
    flags = [*bert, "--input-format", form, "--output"]
    succeed("mlm", large / name, *flags, tmp_path / "a")
    succeed("mlm", "-", *flags, tmp_path / "b", stdin=(large / name).read_bytes())
    from_file, from_pipe = read_manifest(tmp_path / "a"), read_manifest(tmp_path / "b")
    from_pipe["inputs"][0]["name"] = name
    assert from_file == from_pipe
    assert digest(tmp_path / "a")["part-000.npz"] == digest(tmp_path / "b")["part-000.npz"]


def test_another_folder_locale_and_time_zone(tmp_path: Path, corpus: Path, out: Path, bert: list) -> None:
    succeed("mlm", corpus, *bert, "--output", out)
    elsewhere = tmp_path / "else where"
    shutil.copytree(hub_folder(UNCASED), elsewhere / "vocabulary")
    shutil.copy(corpus, elsewhere)
    environment = os.environ | {"LC_ALL": "tr_TR.UTF-8", "TZ": "Asia/Tokyo"}
    succeed("mlm", corpus.name, "--tokenizer=vocabulary", "--output=b", cwd=elsewhere, env=environment)
    assert digest(elsewhere / "b") == digest(out)


def test_every_bit_of_the_seed_counts(tmp_path: Path, corpus: Path, bert: list) -> None:
    seeds = [0, 1, 2**32, 2**63, 2**64 - 1]
    for seed in seeds:
        succeed("mlm", corpus, *bert, "--seed", seed, "--output", tmp_path / str(seed))
    assert len({digest(tmp_path / str(seed))["part-000.npz"] for seed in seeds}) == len(seeds)


@pytest.mark.parametrize(
    ("model", "rules", "flags", "golden"),
    [
        (UNCASED, Rules(128), [], "effac313bfcb35de"),
        (UNCASED, Rules(64, "word", dupe_factor=2), ["--window-tokens=2000"], "69a369fcffb8f8d8"),
        (ROBERTA, Rules(128, "word"), ["--seed=7", "--no-shuffle"], "a91185e52c3087b1"),
    ],
)
def test_golden_shards(tmp_path: Path, model: str, rules: Rules, flags: list[str], golden: str) -> None:
    """The checker has passed these bytes. A change that moves a hash is a breaking change."""
    run = MlmRun(tmp_path, documents(80), rules, *flags, model=model)
    assert digest(run.output)["part-000.npz"] == golden
