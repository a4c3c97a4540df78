"""Rows for next-token prediction, against slow twins."""

from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest
from support.cli import refusal, succeed
from support.corpora import as_jsonl, documents, write
from support.examples import END, Made, gpt2_ids, make
from support.hub_files import hub_folder
from support.reference import GPT2, ROBERTA, reference

TEXTS = [" ".join(document) for document in documents(300, sentences=(1, 9))]
JSONL = {"source": as_jsonl(TEXTS), "name": "in.jsonl"}
FRAMES = [([], [], [END]), (["--prepend-bos"], [END], [END]), (["--no-append-eos"], [], [])]


def causal(folder: Path, *flags: object, source: bytes | str | Path, **options: str) -> Made:
    return make(folder, "causal", source, *flags, **options)


def pieces_of(made: Made) -> list[list[tuple[int, ...]]]:
    """Each row's documents, found from `document_ids`, which the other fields must agree with."""
    rows = []
    for row in made.examples:
        cells = zip(row["document_ids"], row["input_ids"], strict=True)
        pieces = [
            tuple(id for _, id in run) for number, run in groupby(cells, lambda cell: cell[0]) if number
        ]
        used = sum(map(len, pieces))
        padding = [0] * (len(row["input_ids"]) - used)
        assert row["document_ids"] == [n + 1 for n, piece in enumerate(pieces) for _ in piece] + padding
        assert row["position_ids"] == [at for piece in pieces for at in range(len(piece))] + padding
        assert row["attention_mask"] == [1] * used + padding
        assert set(row["input_ids"][used:]) <= {END}
        rows.append(pieces)
    return rows


def cut(ids: list[int], length: int) -> list[tuple[int, ...]]:
    return [tuple(ids[start : start + length]) for start in range(0, len(ids), length)]


@pytest.mark.parametrize(("flags", "before", "after"), FRAMES)
@pytest.mark.parametrize("length", [3, 64])
def test_concat_cuts_the_joined_documents(
    tmp_path: Path, flags: list, before: list, after: list, length: int
) -> None:
    made = causal(tmp_path, "--max-length", length, "--no-shuffle", "--document-ids", *flags, **JSONL)
    stream = [id for text in TEXTS for id in before + gpt2_ids(text) + after]
    rows = pieces_of(made)
    assert [sum(pieces, ()) for pieces in rows] == cut(stream, length)
    assert sum(map(len, rows)) >= len(TEXTS)


@pytest.mark.parametrize("packing", ["concat", "best-fit"])
@pytest.mark.parametrize("window", [700, 10**6])
def test_packing_loses_and_repeats_no_token(tmp_path: Path, packing: str, window: int) -> None:
    flags = ["--packing", packing, "--max-length", 48, "--window-tokens", window, "--document-ids"]
    found = Counter(
        id for row in pieces_of(causal(tmp_path, *flags, **JSONL)) for piece in row for id in piece
    )
    assert found == Counter(id for text in TEXTS for id in [*gpt2_ids(text), END])


@pytest.mark.parametrize(("flags", "before", "after"), FRAMES)
def test_best_fit_is_best_fit_decreasing(tmp_path: Path, flags: list, before: list, after: list) -> None:
    length = 100
    chunks = [chunk for text in TEXTS for chunk in cut(before + gpt2_ids(text) + after, length)]
    bins: list[list[int]] = []
    for size in sorted(map(len, chunks), reverse=True):
        fitting = [row for row in bins if sum(row) + size <= length]
        max(fitting, key=sum).append(size) if fitting else bins.append([size])
    made = causal(tmp_path, "--packing=best-fit", "--max-length", length, "--document-ids", *flags, **JSONL)
    rows = pieces_of(made)
    assert Counter(piece for row in rows for piece in row) == Counter(chunks)
    assert sorted([len(piece) for piece in row] for row in rows) == sorted(bins)


def test_shuffling_changes_which_documents_meet(tmp_path: Path) -> None:
    first, second = (causal(tmp_path, "--seed", seed, **JSONL).column("input_ids") for seed in (1, 2))
    assert not set(map(tuple, first)) & set(map(tuple, second))


@pytest.mark.parametrize("length", [3, 4, 5, 7])
@pytest.mark.parametrize("packing", ["concat", "best-fit"])
def test_a_pair_is_packed_as_one_document(tmp_path: Path, length: int, packing: str) -> None:
    flags = ["--packing", packing, "--max-length", length, "--prepend-bos", "--no-shuffle", "--document-ids"]
    rows = pieces_of(causal(tmp_path, *flags, source="a b c\td e\n"))
    assert rows == [[piece] for piece in cut([END, 64, 275, 269, END, 67, 304, END], length)]


@pytest.mark.parametrize(
    ("line", "flags", "ids", "dropped"),
    [
        ("a b c d e f", [], [64, 275, 269, 288, END], 2),
        ("a b c d e f", ["--truncate=left"], [269, 288, 304, 277, END], 2),
        ("a b c d e f", ["--no-append-eos"], [64, 275, 269, 288, 304], 1),
        ("a b c\td e", [], [64, 275, END, 67, END], 2),
        ("a b c\td e f", ["--truncate=left"], [269, END, 304, 277, END], 3),
    ],
)
def test_truncation(tmp_path: Path, line: str, flags: list[str], ids: list[int], dropped: int) -> None:
    made = causal(tmp_path, "--packing=none", "--max-length=5", *flags, source=line)
    assert made.column("input_ids") == [ids]
    assert (made.statistics["truncated_examples"], made.statistics["truncated_tokens"]) == (1, dropped)


def test_a_pair_that_cannot_keep_a_token_of_each_text_is_counted(tmp_path: Path) -> None:
    made = causal(tmp_path, "--packing=none", "--max-length=3", source="a\tb\nc\n")
    assert made.column("input_ids") == [[66, END, END]]
    assert "1 pair too long" in made.summary


def test_the_end_token_stays_in_the_loss_when_it_also_pads(tmp_path: Path) -> None:
    flags = ["--packing=none", "--max-length=5", "--layout=hf", "--pad=left"]
    assert causal(tmp_path, *flags, source="Hello world").examples == [
        {
            "input_ids": [END, END, 15496, 995, END],
            "attention_mask": [0, 0, 1, 1, 1],
            "position_ids": [0, 0, 0, 1, 2],
            "labels": [-100, -100, 15496, 995, END],
        }
    ]


def test_start_end_and_padding_are_the_tokenizers_own(tmp_path: Path) -> None:
    made = causal(tmp_path, "--max-length=6", "--prepend-bos", source="Hello world", model=ROBERTA)
    assert made.column("input_ids") == [[*reference(ROBERTA).encode("Hello world").ids, 1, 1]]
    assert list(made.examples[0]) == ["input_ids", "attention_mask", "position_ids"]


@pytest.mark.parametrize("flags", [[], ["--append-eos"], ["--sentences", "--append-eos"]])
def test_a_store_gives_the_rows_of_its_text(tmp_path: Path, flags: list[str]) -> None:
    text = write(tmp_path / "in.jsonl", as_jsonl(TEXTS))
    succeed("encode", text, "--tokenizer", hub_folder(GPT2), "--output", tmp_path / "store", *flags)
    assert causal(tmp_path, source=tmp_path / "store").examples == causal(tmp_path, source=text).examples


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--truncate=left"], "--packing none"),
        (["--max-length=2", "--prepend-bos"], "at least 3"),
        (["--layout=bort"], "tokenloom, hf, mindspore"),
    ],
)
def test_misuse(corpus: Path, out: Path, flags: list[str], cause: str) -> None:
    assert cause in refusal(
        "causal", corpus, "--tokenizer", hub_folder(GPT2), "--output", out, *flags, status=2
    )
    assert not out.exists()
