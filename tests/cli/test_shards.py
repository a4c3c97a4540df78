"""Containers, shard sizes, and what the manifest and the summary say."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from support.cli import contents, refusal, succeed
from support.corpora import documents
from support.mlm_checker import Rules, size_and_crc
from support.mlm_run import MlmRun
from support.shards import read_manifest, read_shard, read_shards


@pytest.fixture(scope="module")
def whole(tmp_path_factory: pytest.TempPathFactory) -> MlmRun:
    return MlmRun(tmp_path_factory.mktemp("whole"), documents(300), Rules(48))


@pytest.mark.parametrize(
    ("flags", "extension"),
    [
        ([], "npz"),
        (["--compress"], "npz"),
        (["--format=jsonl"], "jsonl"),
        (["--format=jsonl", "--compress"], "jsonl.gz"),
    ],
)
def test_each_container_holds_the_same_rows_in_equal_shards(
    whole: MlmRun, out: Path, flags: list[str], extension: str
) -> None:
    succeed("mlm", whole.input, *whole.flags, *flags, "--shards=7", "--output", out)
    names = [f"part-{index:03}.{extension}" for index in range(7)]
    assert list(contents(out)) == ["manifest.json", *names]
    np.testing.assert_equal(read_shards(out), read_shards(whole.output))

    sizes = [len(read_shard(out / name)["input_ids"]) for name in names]
    assert max(sizes) - min(sizes) <= 1
    listed = [(file["examples"], file["bytes"], file["crc32"]) for file in read_manifest(out)["files"]]
    assert listed == [(size, *size_and_crc(out / name)) for size, name in zip(sizes, names, strict=True)]


@pytest.mark.parametrize(("flag", "method"), [("--no-compress", 0), ("--compress", zipfile.ZIP_DEFLATED)])
def test_an_npz_is_a_sound_archive_of_aligned_arrays(
    whole: MlmRun, out: Path, flag: str, method: int
) -> None:
    succeed("mlm", whole.input, *whole.flags, flag, "--output", out)
    with zipfile.ZipFile(out / "part-000.npz") as archive:
        assert archive.testzip() is None
        assert {(member.compress_type, member.date_time[0]) for member in archive.infolist()} == {
            (method, 1980)
        }
        for name in archive.namelist():
            content = archive.read(name)
            data_start = 10 + int.from_bytes(content[8:10], "little")
            assert (content[:8], data_start % 64, content[data_start - 1]) == (b"\x93NUMPY\1\0", 0, 10)


def test_names_get_more_digits_where_needed(whole: MlmRun, out: Path) -> None:
    succeed("mlm", whole.input, *whole.flags, "--shards=1001", "--format=jsonl", "--output", out)
    assert list(contents(out))[1:] == [f"part-{index:04}.jsonl" for index in range(1001)]
    np.testing.assert_equal(read_shards(out), read_shards(whole.output))


def test_no_shard_may_be_empty(whole: MlmRun, out: Path) -> None:
    too_many = f"--shards={len(whole.rows) + 1}"
    assert "--shards" in refusal("mlm", whole.input, *whole.flags, too_many, "--output", out)
    assert not out.exists()


def test_the_manifest_describes_the_job_and_not_the_machine(whole: MlmRun) -> None:
    manifest = read_manifest(whole.output)
    assert [(file["bytes"], file["crc32"]) for file in manifest["inputs"]] == [size_and_crc(whole.input)]
    assert manifest["options"].items() >= {"seed": 12345, "max_length": 48, "max_predictions": 10}.items()
    assert manifest["fields"] == {
        name: {"dtype": array.dtype.name, "shape": list(array.shape[1:])}
        for name, array in read_shards(whole.output).items()
    }
    text = (whole.output / "manifest.json").read_text()
    assert "/" not in text
    assert "threads" not in text


def test_the_summary_gives_the_measured_figures(whole: MlmRun) -> None:
    lines = dict(line.split(maxsplit=1) for line in whole.summary.splitlines())
    counts = read_manifest(whole.output)["statistics"]
    assert lines["Documents"].startswith("300")
    assert lines["Tokens"].startswith(f"{counts['tokens']:,}")
    assert lines["Examples"].startswith(f"{counts['examples']:,}")
    assert f"{counts['label_1'] / counts['examples']:.1%} random" in lines["Labels"]
    assert f"{counts['masked_tokens'] / counts['chosen_tokens']:.1%} masked" in lines["Masks"]
    assert f"{counts['truncated_tokens']:,} tokens" in lines["Dropped"]
