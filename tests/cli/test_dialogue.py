"""Conversations, against examples that one can check and a slow twin."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from support.cli import refusal
from support.corpora import as_jsonl, write
from support.examples import END, dialogue_lines, gpt2_ids, make
from support.hub_files import hub_folder
from support.reference import GPT2

DIALOGPT = ["--layout=dialogpt", "--no-shuffle", "--format=jsonl"]
Turn = tuple[list[int], float]


def twin_windows(turns: list[Turn], fits: Callable) -> Iterator[list[Turn]]:
    window: list[Turn] = []
    for turn in turns:
        if not fits([*window, turn]):
            yield window
            window = window[-1:] if fits([*window[-1:], turn]) else []
        if fits([turn]):
            window.append(turn)
    yield window


def twin_records(lines: str, length: int, reverse: bool, two_turn: bool) -> Iterator[dict]:
    def fits(turns: list[Turn]) -> bool:
        size = sum(len(ids) + 1 for ids, _ in turns) - 1
        return size + -size % 8 <= length

    for line in lines.splitlines():
        context, response = line.split("\t")
        texts = [text.split(" ", 1) for text in [*context.split(" EOS "), response]]
        turns = [(gpt2_ids(text), float(weight)) for weight, text in texts]
        turns = turns if turns[-1][1] else turns[:-1]
        turns = (turns[::-1] if reverse else turns)[: 2 if two_turn else None]
        for window in twin_windows(turns, fits):
            if not any(weight for _, weight in window[1:]):
                continue
            ids = [id for tokens, _ in window for id in [*tokens, END]][:-1]
            cells = [(-1, 0.0, 0)] * len(window[0][0])
            for number, (tokens, weight) in enumerate(window[1:], 1):
                cells += [(id if weight else -1, weight, number) for id in [*tokens, END]]
            while cells[-1][0] == -1:
                cells.pop()
            padding = -len(cells) % 8
            labels, weights, types = map(list, zip(*cells, *[(-1, 0.0, 0)] * padding, strict=True))
            yield {
                "input_ids": ids[: len(cells)] + [0] * padding,
                "position_ids": list(range(len(labels))),
                "token_type_ids": types,
                "lm_labels": labels,
                "weights": weights,
                "input_len": len(labels),
            }


@pytest.mark.parametrize("length", [30, 64, 512])
@pytest.mark.parametrize("flags", [[], ["--reverse"], ["--reverse", "--two-turn"], ["--window-tokens=256"]])
def test_records_are_the_twins(tmp_path: Path, length: int, flags: list[str]) -> None:
    lines = dialogue_lines(200, weighted=True)
    made = make(tmp_path, "dialogue", lines, *DIALOGPT, "--turn-weights", "--max-length", length, *flags)
    twin = twin_records(lines, length, "--reverse" in flags, "--two-turn" in flags)
    assert made.examples == [{"conv_id": number} | record for number, record in enumerate(twin)]
    assert max(made.column("input_len")) <= length


def test_two_records_that_one_can_check(tmp_path: Path) -> None:
    lines = "0.0 hi there EOS 1.0 hello\t1.0 how are you\na EOS 0.0 b\tc\n"
    made = make(tmp_path, "dialogue", lines, *DIALOGPT, "--turn-weights")
    assert made.column("input_ids") == [
        [5303, 612, END, 31373, END, 4919, 389, 345],
        [64, END, 65, END, 66, 0, 0, 0],
    ]
    assert made.column("lm_labels") == [
        [-1, -1, 31373, END, 4919, 389, 345, END],
        [-1, -1, -1, 66, END, -1, -1, -1],
    ]
    assert made.column("token_type_ids") == [[0, 0, 1, 1, 2, 2, 2, 2], [0, 1, 1, 2, 2, 0, 0, 0]]
    assert made.column("weights") == [[0, 0, 1, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 0, 0, 0]]


def test_our_labels_are_unshifted_and_on_responses_only(tmp_path: Path) -> None:
    assert make(tmp_path, "dialogue", "hi \xa0 there\t hello", "--max-length=7").examples == [
        {
            "input_ids": [5303, 612, END, 31373, END, END, END],
            "attention_mask": [1, 1, 1, 1, 1, 0, 0],
            "labels": [-100, -100, -100, 31373, END, -100, -100],
        }
    ]


def test_a_weight_is_finite_and_may_stand_alone(tmp_path: Path) -> None:
    made = make(
        tmp_path, "dialogue", "nan a EOS 0.1\t+2. b", "--turn-weights", "--max-length=6", "--format=jsonl"
    )
    assert made.column("input_ids") == [[*gpt2_ids("nan a"), END, END, 65, END]]
    assert made.column("weights") == [[0, 0, 0, 0.1, 2, 2]]


def test_a_number_is_text_unless_weights_are_asked_for(tmp_path: Path) -> None:
    made = make(tmp_path, "dialogue", "2020 was bad\t0 dogs", "--max-length=7")
    assert made.column("input_ids") == [[*gpt2_ids("2020 was bad"), END, *gpt2_ids("0 dogs"), END]]
    weighted = write(tmp_path / "weighted.tsv", b"0.0 a\t1.0 b\n")
    message = refusal("dialogue", weighted, "--tokenizer", hub_folder(GPT2), "--output", tmp_path / "out")
    assert "weighted.tsv:1" in message
    assert "--turn-weights" in message


def test_a_single_turn_keeps_its_context_whole(tmp_path: Path) -> None:
    made = make(tmp_path, "dialogue", "a EOS b\tc", *DIALOGPT, "--turns=single")
    assert made.column("input_ids") == [[*gpt2_ids("a EOS b"), END, 66, END]]


def test_arrays_and_lines_of_text_are_turns_too(tmp_path: Path) -> None:
    expected = make(tmp_path, "dialogue", "a b EOS c\td\ne\tf\n").examples
    turns = as_jsonl([["a  b", "c", " d"], ["e", "f"]])
    assert make(tmp_path, "dialogue", turns, name="in.jsonl").examples == expected
    assert make(tmp_path, "dialogue", "a b\nc\nd\n\ne\nf\n", "--input-format=text").examples == expected


def test_what_cannot_be_learned_is_counted_by_reason(tmp_path: Path) -> None:
    long = "x " * 20
    lines = f"a\tb\n{long}\tb\na\t0 b\na EOS b\t{long}\n"
    made = make(tmp_path, "dialogue", lines, "--max-length=8", "--turn-weights")
    counts = {"examples": 2, "long_documents": 1, "short_documents": 1, "dropped_responses": 1}
    assert made.statistics.items() >= counts.items()
    assert "1 dialogue too long to fit, 1 response too long to fit" in made.summary


def test_a_run_in_which_nothing_fits_fails(tmp_path: Path, out: Path) -> None:
    corpus = write(tmp_path / "in.tsv", b"a b c d e\ta b c d e\n")
    flags = ["--tokenizer", hub_folder(GPT2), "--output", out, "--max-length=8", "--layout=dialogpt"]
    assert "raise --max-length" in refusal("dialogue", corpus, *flags)
    assert not out.exists()
