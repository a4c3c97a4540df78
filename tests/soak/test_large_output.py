"""Outputs and stores too large for 32-bit sizes or for memory."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support.corpora import as_text, documents, write
from support.hub_files import hub_folder
from support.mlm_checker import size_and_crc
from support.peak_memory import peak_bytes
from support.reference import UNCASED, reference
from support.shards import read_manifest
from support.source_text import Source

GIB = 1 << 30
SEP = 102


@pytest.mark.parametrize("flag", ["--no-compress", "--compress"])
def test_numpy_reads_a_shard_past_4_gib(scratch: Path, flag: str) -> None:
    # Padding makes a small corpus large: each of the two wide arrays passes 4 GiB by itself.
    corpus, width = documents(3500, sentences=(2, 4)), 1 << 18
    flags = [f"--max-length={width}", "--max-predictions=20", "--shards=1", flag, "--output", scratch / "out"]
    text = write(scratch / "corpus.txt", as_text(corpus))
    assert peak_bytes("mlm", text, "--tokenizer", hub_folder(UNCASED), *flags) < GIB

    shard = scratch / "out/part-000.npz"
    (listed,) = read_manifest(scratch / "out")["files"]
    assert (listed["bytes"], listed["crc32"]) == size_and_crc(shard)
    with zipfile.ZipFile(shard) as archive:
        assert archive.getinfo("input_ids.npy").file_size > 4 * GIB
    with np.load(shard, allow_pickle=False) as arrays:
        lengths, labels = arrays["valid_lengths"], arrays["next_sentence_labels"]
        positions, originals = arrays["masked_lm_positions"], arrays["masked_lm_ids"]
        in_b = arrays["segment_ids"].sum(axis=1)
        ids = arrays["input_ids"]
    assert ids.shape == (listed["examples"], width)
    source = Source.of_lines(corpus, reference(UNCASED))
    for index, row in enumerate(ids):
        row[positions[index]] = originals[index]
        seam, end = lengths[index] - in_b[index] - 1, lengths[index] - 1
        assert (row[seam], row[end], row[end + 1 :].any()) == (SEP, SEP, False)
        assert source.place(row[1:seam].tolist(), row[seam + 1 : end].tolist(), labels[index], full=False)


def test_a_spilled_store_gives_the_same_bytes_in_bounded_memory(scratch: Path) -> None:
    corpus, copies = documents(5000), 90
    block = as_text(corpus) + b"\n"
    with (scratch / "corpus.txt").open("wb") as file:
        file.writelines([block] * copies)
    source = Source.of_lines(corpus, reference(UNCASED))
    tokens = copies * (len(source.text) - len(corpus))
    assert 2 * tokens > 128 << 20

    out, outputs = scratch / "out", []
    for threads in (1, 2):
        flags = [
            "--tokenizer",
            hub_folder(UNCASED),
            "--threads",
            threads,
            "--max-length=128",
            "--output",
            out,
        ]
        assert peak_bytes("mlm", scratch / "corpus.txt", *flags) < GIB
        assert read_manifest(out)["statistics"]["tokens"] == tokens
        outputs.append({file.name: size_and_crc(file) for file in out.iterdir()})
        with np.load(max(out.glob("part-*"))) as arrays:
            last = {name: array[-200:] for name, array in arrays.items()}
        np.put_along_axis(last["input_ids"], last["masked_lm_positions"], last["masked_lm_ids"], axis=1)
        for row, length in zip(last["input_ids"].tolist(), last["valid_lengths"], strict=True):
            seam = row.index(SEP)
            assert all(any(source.find(ids, False)) for ids in (row[1:seam], row[seam + 1 : length - 1]))
        shutil.rmtree(out)
    assert outputs[0] == outputs[1]
    assert len(outputs[0]) > 2
