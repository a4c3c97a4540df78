"""Reads our files with their real consumers, on the Python of tools/toolchain/consumers.txt or mindspore.txt.

`consume.py READER FILE` takes a JSON array of argument lists on standard input, and saves the results.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any


def typed(row: dict[str, Any]) -> dict[str, Any]:
    return {name: [str(value.dtype), value.tolist()] for name, value in row.items()}


def tensorflow(files: list[str], fields: dict[str, Any]) -> Any:
    import tensorflow as tf

    features = {}
    for name, field in fields.items():
        dtype = tf.float32 if field["dtype"] == "float32" else tf.int64
        ragged = field["shape"] == [None]
        features[name] = (
            tf.io.RaggedFeature(dtype) if ragged else tf.io.FixedLenFeature(field["shape"], dtype)
        )
    records = tf.data.TFRecordDataset(files, compression_type="GZIP" if files[0].endswith(".gz") else "")
    examples = records.map(lambda record: tf.io.parse_single_example(record, features))
    return [typed(row) for row in examples.as_numpy_iterator()]


def mindspore(first_file: str, options: dict[str, Any]) -> Any:
    from mindspore.dataset import MindDataset

    dataset = MindDataset(first_file, **options)
    rows = [typed(row) for row in dataset.create_dict_iterator(num_epochs=1, output_numpy=True)]
    assert dataset.get_dataset_size() == len(rows)
    return rows


def datasets(files: list[str], cache: str) -> Any:
    from datasets import Dataset

    return Dataset.from_json(files, cache_dir=cache).to_list()


def datasets_folder(folder: str, cache: str) -> Any:
    from datasets import load_dataset

    return {split: rows.to_list() for split, rows in load_dataset(folder, cache_dir=cache).items()}


def datasets_save(folder: str, corpus: str, cache: str) -> None:
    from datasets import Dataset, load_from_disk

    Dataset.from_json(corpus, cache_dir=cache).save_to_disk(folder, num_shards=3)
    # This leaves a cache of the same rows in the folder.
    load_from_disk(folder).map(lambda row: {"length": len(row["text"])})


def megatron_read(prefix: str) -> Any:
    from megatron.core.datasets.indexed_dataset import IndexedDataset

    store = IndexedDataset(prefix)
    ends = store.document_indices.tolist()
    return [[store[index].tolist() for index in range(*pair)] for pair in pairwise(ends)]


def megatron_write(prefix: str, documents: list[list[list[int]]], vocabulary_size: int) -> None:
    from megatron.core.datasets.indexed_dataset import DType, IndexedDatasetBuilder

    builder = IndexedDatasetBuilder(f"{prefix}.bin", dtype=DType.optimal_dtype(vocabulary_size))
    for document in documents:
        builder.add_document([id for sequence in document for id in sequence], list(map(len, document)))
    builder.finalize(f"{prefix}.idx")


if __name__ == "__main__":
    reader = globals()[sys.argv[1]]
    # These libraries print things of their own.
    Path(sys.argv[2]).write_text(json.dumps([reader(*arguments) for arguments in json.load(sys.stdin)]))
