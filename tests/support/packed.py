"""The same documents in each form that people hold them in."""

import csv
import gzip
import io
import lzma
import struct
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from support.corpora import as_jsonl

PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "gz": partial(gzip.compress, compresslevel=1, mtime=0),
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
    "xz": partial(lzma.compress, preset=0),
}
SKIPPABLE_FRAME = struct.pack("<II", 0x184D2A50, 4) + b"size"


def zstd_frame(runs: Sequence[tuple[bytes, int]], window_bits: int = 17) -> bytes:
    """Of runs of one byte, each up to 128 KiB long and four bytes in the file. It states no size."""
    blocks = [
        (count << 3 | 2 | (index == len(runs) - 1)).to_bytes(3, "little") + byte
        for index, (byte, count) in enumerate(runs)
    ]
    return b"\x28\xb5\x2f\xfd\0" + bytes([(window_bits - 10) << 3]) + b"".join(blocks)


def _xz_number(number: int) -> bytes:
    return bytes([number & 0x7F | 0x80]) + _xz_number(number >> 7) if number > 0x7F else bytes([number])


def _xz_padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % 4)


def _crc(content: bytes) -> bytes:
    return struct.pack("<I", zlib.crc32(content))


def xz_in_blocks(content: bytes, block_bytes: int) -> bytes:
    """As `xz --threads` writes it, with sizes in each block's header. The lzma module cannot."""
    flags = b"\0\1"
    lzma2 = [{"id": lzma.FILTER_LZMA2, "preset": 0}]
    texts = [content[start : start + block_bytes] for start in range(0, len(content), block_bytes)]
    blocks, index = b"", b"\0" + _xz_number(len(texts))
    for text in texts:
        packed = lzma.compress(text, lzma.FORMAT_RAW, filters=lzma2)
        fields = b"\xc0" + _xz_number(len(packed)) + _xz_number(len(text)) + b"\x21\1\x0c"
        header = _xz_padded(bytes([(len(fields) + 4) // 4]) + fields)
        blocks += header + _crc(header) + _xz_padded(packed) + _crc(text)
        index += _xz_number(len(header) + len(packed) + 8) + _xz_number(len(text))
    index = _xz_padded(index)
    footer = struct.pack("<I", len(index) // 4) + flags
    return b"\xfd7zXZ\0" + flags + _crc(flags) + blocks + index + _crc(index) + _crc(footer) + footer + b"YZ"


def as_csv(texts: Sequence[str], separator: str = ",") -> bytes:
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    return out.getvalue().encode()


def table_of(texts: Any) -> Any:
    return pa.table({"id": range(len(texts)), "text": texts})


def as_parquet(table: Any, **options: Any) -> bytes:
    out = io.BytesIO()
    pq.write_table(table, out, **options)
    return out.getvalue()


def as_arrow(table: Any, stream: bool = True, compression: str | None = None) -> bytes:
    out = io.BytesIO()
    new = pa.ipc.new_stream if stream else pa.ipc.new_file
    with new(out, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(table, max_chunksize=37)
    return out.getvalue()


def tables_with_a_long_cell(byte_count: int) -> dict[str, tuple[bytes, int]]:
    """By file name, with the row at which reading stops. The cell is row 38."""
    offsets = pa.array([*range(38), 37 + byte_count, 38 + byte_count], pa.int64()).buffers()[1]
    table = table_of(pa.LargeStringArray.from_buffers(39, offsets, pa.py_buffer(bytes(38 + byte_count))))
    plainly = partial(as_parquet, table, compression="zstd", use_dictionary=False, write_statistics=False)
    return {
        "alone.parquet": (plainly(row_group_size=1), 38),
        "shared.parquet": (plainly(), 1),
        "in.feather": (as_arrow(table, stream=False, compression="zstd"), 38),
    }


def every_form(texts: Sequence[str]) -> dict[str, bytes]:
    """By file name. The texts must hold no CR, which a CSV file does not keep."""
    plain = {"in.jsonl": as_jsonl(texts), "in.csv": as_csv(texts), "in.tsv": as_csv(texts, "\t")}
    table = table_of(texts)
    return {
        **plain,
        **{f"{name}.{ending}": pack(plain[name]) for name in plain for ending, pack in PACKERS.items()},
        "in.parquet": as_parquet(table),
        "groups.parquet": as_parquet(table, row_group_size=50, compression="zstd", data_page_version="2.0"),
        "in.arrow": as_arrow(table),
        "in.feather": as_arrow(table, stream=False, compression="lz4"),
    }
