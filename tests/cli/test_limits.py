"""Each limit is refused within 2 GiB of address space, however small the file that passes it."""

import gzip
import lzma
import os
import resource
import struct
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.cli import refusal, succeed
from support.corpora import write
from support.packed import PACKERS, as_parquet, tables_with_a_long_cell, zstd_frame

GIB = 1 << 30
RUN = 1 << 17
# ThreadSanitizer reserves terabytes of addresses.
CAN_CAP = "TSAN_OPTIONS" not in os.environ
needs_the_cap = pytest.mark.skipif(not CAN_CAP, reason="an allocation must fail")


def cap_memory() -> None:
    if CAN_CAP:
        resource.setrlimit(resource.RLIMIT_AS, (2 * GIB, 2 * GIB))


def capped_refusal(*arguments: object, **options: object) -> str:
    return refusal(*arguments, "--threads=2", preexec_fn=cap_memory, **options)


def bomb(start: bytes, runs: list[tuple[bytes, int]]) -> bytes:
    """64 GiB of these runs, in 2 MB."""
    return PACKERS["zst"](start) + zstd_frame(runs * 8192) * 64


@pytest.mark.parametrize(
    ("name", "start", "runs"),
    [
        ("lines.txt.zst", b"", [(b"a", RUN), (b"\n", 1)]),
        ("record.jsonl.zst", b'{"text": "', [(b"a", RUN)]),
        ("cell.csv.zst", b'id,text\n1,"', [(b"a", RUN), (b"\n", 1)]),
    ],
)
def test_a_document_in_a_bomb(tmp_path: Path, bert: list, name: str, start: bytes, runs: list) -> None:
    file = write(tmp_path / name, bomb(start, runs))
    assert "limit of 1 GiB" in capped_refusal("encode", file, *bert)


def test_a_document_in_a_gzip_bomb_on_standard_input(bert: list) -> None:
    packed = gzip.compress(b"a" * (1 << 24)) * 100
    assert "limit of 1 GiB" in capped_refusal("encode", "-", *bert, stdin=packed)


def test_a_document_in_a_plain_file(tmp_path: Path, out: Path, bert: list) -> None:
    file = write(tmp_path / "in.txt", b"a" * 5000)
    with file.open("ab") as sparse:
        sparse.truncate(5 * GIB)
    assert "limit of 1 GiB" in capped_refusal("mlm", file, *bert, "--output", out)


@needs_the_cap
def test_a_document_in_a_table(tmp_path: Path, bert: list) -> None:
    for name, (content, row) in tables_with_a_long_cell(GIB + 1).items():
        file = write(tmp_path / name, content)
        assert "limit of 1 GiB" in capped_refusal("encode", file, *bert).partition(f"{file}:{row}: ")[2]
    # Here the metadata is proof enough, so it needs no cap to be refused unread.
    assert "the row group" in refusal("encode", tmp_path / "alone.parquet", *bert)


def test_a_larger_row_group_of_shorter_documents(tmp_path: Path, bert: list) -> None:
    rows = pa.array([b" " * (1 << 14)] * 64)
    table = pa.table({"text": pa.chunked_array([*[rows] * 1100, [b"a"]])})
    content = as_parquet(table, compression="zstd", use_dictionary=False, write_statistics=False)
    assert pq.read_metadata(pa.BufferReader(content)).row_group(0).total_byte_size > GIB
    file = write(tmp_path / "in.parquet", content)
    ids = succeed("encode", file, *bert, "--sentences=line", "--threads=2", preexec_fn=cap_memory).stdout
    assert ids == b"[]\n" * 70_400 + b"[[1037]]\n"


def test_a_bomb_of_nothing_takes_no_memory(bert: list) -> None:
    packed = zstd_frame([(b" ", 1000), (b"\n", 1)] * 20_000 + [(b"a", 1)])
    assert (
        succeed("encode", "-", *bert, "--threads=2", stdin=packed, preexec_fn=cap_memory).stdout
        == b"[1037]\n"
    )


@needs_the_cap
def test_a_window_that_does_not_fit(bert: list) -> None:
    assert "not enough memory" in capped_refusal("encode", "-", *bert, stdin=zstd_frame([(b"a", 1)], 31))


def test_a_window(bert: list) -> None:
    assert "limit of 2 GiB" in capped_refusal("encode", "-", *bert, stdin=zstd_frame([(b"a", 1)], 32))
    packed = bytearray(lzma.compress(b"a"))
    # The block's header gives the dictionary's size, here 4 GiB, and ends with its own checksum.
    packed[16] = 40
    packed[20:24] = struct.pack("<I", zlib.crc32(packed[12:20]))
    assert "limit of 2 GiB" in capped_refusal("encode", "-", *bert, stdin=bytes(packed))


def test_a_tokenizer_file(tmp_path: Path, corpus: Path) -> None:
    with (tmp_path / "tokenizer.json").open("wb") as sparse:
        sparse.truncate(512 * 2**20 + 1)
    assert "limit of 512 MiB" in capped_refusal("encode", corpus, "--tokenizer", tmp_path / "tokenizer.json")


def test_nested_json(tmp_path: Path, bert: list) -> None:
    file = write(tmp_path / "in.jsonl", b'{"text": "a", "n": ' + b"[" * 10**7 + b"]" * 10**7 + b"}")
    assert "limit of 256" in capped_refusal("encode", file, *bert)


def test_a_header(tmp_path: Path, bert: list) -> None:
    assert "limit of 1 MiB" in capped_refusal("encode", write(tmp_path / "in.csv", b"a," * 10**6), *bert)


def test_the_length_of_an_example(corpus: Path, out: Path, bert: list) -> None:
    assert str(2**24) in capped_refusal(
        "mlm", corpus, *bert, "--output", out, "--max-length", 2**24 + 1, status=2
    )
