"""Lends pyarrow to the core, as native/arrow/plugin.cpp lends the Arrow library to the command.

Arrays cross by the Arrow C data interface, so the numbers here are the addresses of its structs. The core
imports this module only when it meets a Parquet or Arrow file.
"""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_PARQUET, _ARROW_FILE, _ARROW_STREAM = range(3)


class Source:
    """One column of a file."""

    def __init__(self, path: bytes, kind: int, schema_address: int) -> None:
        self._file = pa.OSFile(path)
        self._kind = kind
        self._arrays: Iterator[Any] | None = None
        self.row_count = -1
        self.share_read = 0.0
        if kind == _PARQUET:
            # Without a buffer size it would hold a whole row group, which may be the whole file.
            self._parquet = pq.ParquetFile(
                self._file, buffer_size=1 << 18, pre_buffer=False, page_checksum_verification=True
            )
            self.row_count = self._parquet.metadata.num_rows
            self._schema = self._parquet.schema_arrow
        else:
            self._schema = self._open_ipc(None).schema
        self._schema._export_to_c(schema_address)

    def find_long_rows(self, field: str, row_bytes: int) -> int:
        rows = 0
        for number in range(self._parquet.num_row_groups if self._kind == _PARQUET else 0):
            group = self._parquet.metadata.row_group(number)
            most = group.num_rows * row_bytes
            if group.total_byte_size > most > 0 and any(
                f"{chunk.path_in_schema}.".startswith(f"{field}.") and chunk.total_uncompressed_size > most
                for chunk in map(group.column, range(group.num_columns))
            ):
                return rows
            rows += group.num_rows
        return -1

    def next(self, column: int, row_count: int, array_address: int) -> None:
        if self._arrays is None:
            self._arrays = self._read_parquet(column) if self._kind == _PARQUET else self._read_ipc(column)
        if self._kind == _PARQUET:
            self._parquet.reader.set_batch_size(row_count)
        if (array := next(self._arrays, None)) is not None:
            array.validate()
            array._export_to_c(array_address)

    def _open_ipc(self, columns: list[int] | None) -> Any:
        self._file.seek(0)
        opener = pa.ipc.open_file if self._kind == _ARROW_FILE else pa.ipc.open_stream
        return opener(self._file, options=pa.ipc.IpcReadOptions(use_threads=False, included_fields=columns))

    def _read_parquet(self, column: int) -> Iterator[Any]:
        name = self._schema.field(column).name
        for batch in self._parquet.iter_batches(batch_size=1, columns=[name], use_threads=False):
            yield batch.column(name)

    def _read_ipc(self, column: int) -> Iterator[Any]:
        reader = self._open_ipc([column])
        is_file = self._kind == _ARROW_FILE
        batches = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
        for count, batch in enumerate(batches, 1):
            batch.validate()
            self.share_read = (
                count / reader.num_record_batches if is_file else self._file.tell() / self._file.size()
            )
            yield batch.column(0)
        if not is_file and self._file.tell() < self._file.size():
            raise ValueError("other bytes follow the stream's end")


class Encoder:
    """One Parquet file. Each call returns its next bytes."""

    def __init__(self, compress: bool) -> None:
        self._compression = "zstd" if compress else "snappy"
        self._outbox = io.BytesIO()
        self._writer: Any = None

    def add(self, schema_address: int, array_address: int) -> bytes:
        batch = pa.RecordBatch._import_from_c(array_address, schema_address)
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._outbox,
                batch.schema,
                compression=self._compression,
                write_statistics=False,
                write_page_index=False,
                store_schema=False,
            )
        self._writer.write_batch(batch, row_group_size=batch.num_rows)
        return self._take()

    def finish(self) -> bytes:
        self._writer.close()
        return self._take()

    def _take(self) -> bytes:
        written = self._outbox.getvalue()
        self._outbox.seek(0)
        self._outbox.truncate()
        return written
