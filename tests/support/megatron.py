"""Reads Megatron's .bin and .idx, checking every rule of the format."""

import struct
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

_TYPES = {4: "<i4", 8: "<u2"}


@dataclass
class Store:
    ids: np.ndarray
    sequence_starts: list[int]
    document_starts: list[int]

    def documents(self) -> list[np.ndarray]:
        starts = [self.sequence_starts[sequence] for sequence in self.document_starts]
        return [self.ids[start:end] for start, end in pairwise(starts)]

    def sentences(self) -> list[list[list[int]]]:
        sequences = [self.ids[start:end].tolist() for start, end in pairwise(self.sequence_starts)]
        return [sequences[start:end] for start, end in pairwise(self.document_starts)]


def read_store(prefix: Path) -> Store:
    index = Path(f"{prefix}.idx").read_bytes()
    magic, version, code, sequences, boundaries = struct.unpack_from("<9sQBQQ", index)
    assert (magic, version) == (b"MMIDIDX\0\0", 1)
    assert len(index) == 34 + 12 * sequences + 8 * boundaries
    lengths = np.frombuffer(index, "<i4", sequences, 34)
    offsets = np.frombuffer(index, "<i8", sequences, 34 + 4 * sequences)
    document_starts = np.frombuffer(index, "<i8", boundaries, 34 + 12 * sequences)
    ids = np.frombuffer(Path(f"{prefix}.bin").read_bytes(), _TYPES[code])

    starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    assert (lengths >= 0).all()
    assert starts[-1] == len(ids)
    assert np.array_equal(offsets, starts[:-1] * ids.itemsize)
    assert (document_starts[0], document_starts[-1]) == (0, sequences)
    assert (np.diff(document_starts) >= 0).all()
    return Store(ids, starts.tolist(), document_starts.tolist())


def write_store(prefix: Path, documents: list[list[list[int]]]) -> None:
    """With int32 ids and no manifest, as another program would."""
    sequences = [sequence for document in documents for sequence in document]
    lengths = np.array([len(sequence) for sequence in sequences], "<i4")
    offsets = 4 * (np.cumsum(lengths, dtype="<i8") - lengths)
    boundaries = np.cumsum([0, *map(len, documents)], dtype="<i8")
    header = struct.pack("<9sQBQQ", b"MMIDIDX\0\0", 1, 4, len(sequences), len(boundaries))
    Path(f"{prefix}.idx").write_bytes(header + lengths.tobytes() + offsets.tobytes() + boundaries.tobytes())
    Path(f"{prefix}.bin").write_bytes(np.concatenate(sequences).astype("<i4").tobytes())
