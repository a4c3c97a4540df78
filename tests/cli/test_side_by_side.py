"""Threads that unpack several files or xz blocks at once change neither the output nor the error."""

import lzma
import random
from pathlib import Path

import pytest
from support.cli import contents, refusal, run, succeed
from support.corpora import as_jsonl, write
from support.packed import PACKERS, as_parquet, table_of, xz_in_blocks

BLOCK = 1 << 16


def texts(seed: int, count: int) -> list[str]:
    """A kilobyte each of random numbers, so that a few hundred make a file worth a thread."""
    draw = random.Random(seed)
    return [" ".join(map(str, draw.choices(range(500), k=250))) + "." for _ in range(count)]


@pytest.fixture(scope="module")
def shards(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("shards")
    forms = ["xz", "gz", "xz", "parquet", "zst", "small", "xz", "blocks", "xz", "plain", "gz", "xz"]
    for number, form in enumerate(forms):
        part = texts(number, 3 if form == "small" else 400 + 250 * (number % 3))
        plain = as_jsonl(part)
        if form == "parquet":
            write(folder / f"{number:02}.parquet", as_parquet(table_of(part)))
        elif form == "blocks":
            write(folder / f"{number:02}.jsonl.xz", xz_in_blocks(plain, BLOCK))
        elif form == "plain":
            write(folder / f"{number:02}.jsonl", plain)
        else:
            ending = "gz" if form == "small" else form
            write(folder / f"{number:02}.jsonl.{ending}", PACKERS[ending](plain))
    assert sum(file.stat().st_size < 1 << 17 for file in folder.iterdir()) == 1
    return folder


@pytest.mark.parametrize(
    "job",
    [["encode"], ["encode", "--lot-bytes=500000"], ["causal", "--eos-token=[SEP]", "--lot-bytes=900000"]],
)
def test_the_same_files(tmp_path: Path, shards: Path, bert: list, job: list) -> None:
    found = []
    for threads in (1, 9):
        folder = tmp_path / str(threads)
        output = folder / "store" if job[0] == "encode" else folder
        succeed(*job, shards, *bert, "--output", output, "--threads", threads)
        found.append(contents(folder))
        assert found[-1] == found[0]


def test_the_same_printed_ids(shards: Path, bert: list) -> None:
    one, many = (succeed("encode", shards, *bert, "--threads", threads).stdout for threads in (1, 9))
    assert one == many


def test_tokens_that_wait_on_disk_or_stop_their_file(tmp_path: Path, bert: list) -> None:
    # The second has 17 MB of text and nearly as many tokens: more than may wait in memory.
    member = PACKERS["gz"](as_jsonl([",".join(text) for text in texts(0, 500)]))
    files = [write(tmp_path / f"{count}.jsonl.gz", member * count) for count in (20, 18)]
    for threads in (1, 4):
        succeed("encode", *files, *bert, "--output", tmp_path / str(threads) / "store", "--threads", threads)
    assert contents(tmp_path / "1") == contents(tmp_path / "4")
    one, many = (succeed("encode", *files, *bert, "--threads", threads).stdout for threads in (1, 4))
    assert one == many


def test_the_first_error_in_input_order(tmp_path: Path, out: Path, bert: list) -> None:
    good = as_jsonl(texts(0, 900))
    xz = PACKERS["xz"]
    faults = {
        "cut-late": xz(good)[:-1],
        "bad-late": xz(good + b"late\n"),
        "bad-early": xz(b"early\n" + good),
        "not-packed": good,
    }
    files = [write(tmp_path / f"{name}.jsonl.xz", content) for name, content in faults.items()]
    whole = write(tmp_path / "whole.jsonl.xz", xz(good * 2))
    for first, file in enumerate(files):
        inputs = [whole, *files[first:], *files[:first]]
        one, many = (run("encode", *inputs, *bert, "--threads", threads) for threads in (1, 8))
        assert one.stderr.startswith(f"error: {file}:".encode())
        assert (many.returncode, many.stderr, many.stdout) == (1, one.stderr, one.stdout)
    flags = ["--output", out / "store", "--threads=8", "--skip-bad-records"]
    assert b"bad-late.jsonl.xz:901: " in succeed("encode", whole, *files[1:3], *bert, *flags).stderr


def test_xz_blocks(tmp_path: Path, bert: list) -> None:
    plain = as_jsonl(texts(0, 900))
    packed = xz_in_blocks(plain, BLOCK)
    assert lzma.decompress(packed) == plain
    flags = [*bert, "--input-format=jsonl", "--threads=3"]
    expected = succeed("encode", "-", *flags, stdin=plain * 3).stdout
    # The streams after the first have no sizes, and blocks too large for the memory that its own led to.
    joined = packed + PACKERS["xz"](plain) + bytes(4) + xz_in_blocks(plain, len(plain))
    assert succeed("encode", write(tmp_path / "in.xz", joined), *flags).stdout == expected
    assert succeed("encode", "-", *flags, stdin=joined).stdout == expected

    draw = random.Random(1)
    places = [len(packed) - 1, len(packed) - 20, *draw.sample(range(len(packed)), 3)]
    cut = [packed[:place] for place in places]
    flipped = [packed[:place] + bytes([packed[place] ^ 1]) + packed[place + 1 :] for place in places]
    for content in [*cut, *flipped, packed + b"and some other bytes"]:
        file = write(tmp_path / "in.xz", content)
        assert refusal("encode", file, *flags) == refusal("encode", file, *flags[:-1], "--threads=1")
