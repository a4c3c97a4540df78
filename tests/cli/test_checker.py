"""The checker notices each kind of damage, so its silence elsewhere means something."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from support.corpora import documents
from support.mlm_checker import Checker, RuleError, Rules
from support.mlm_run import MlmRun
from support.reference import ROBERTA, UNCASED, reference
from support.shards import Arrays, read_manifest, read_shards

MASK, SEP = 103, 102


@pytest.fixture(scope="module")
def good(tmp_path_factory: pytest.TempPathFactory) -> MlmRun:
    return MlmRun(tmp_path_factory.mktemp("good"), documents(60), Rules(64))


def change(field: str, column: int, value: int) -> Callable[[Arrays], None]:
    def damage(arrays: Arrays) -> None:
        arrays[field][arrays["valid_lengths"].argmin(), column] = value

    return damage


def relabel(label: int) -> Callable[[Arrays], None]:
    def damage(arrays: Arrays) -> None:
        labels = arrays["next_sentence_labels"]
        labels[np.flatnonzero(labels != label)[0]] = label

    return damage


def take_rows(rows: Callable[[int], list[int]]) -> Callable[[Arrays], None]:
    return lambda arrays: arrays.update({name: each[rows(len(each))] for name, each in arrays.items()})


def widen(arrays: Arrays) -> None:
    arrays["input_ids"] = arrays["input_ids"].astype(np.int64)


def insert_a_separator(arrays: Arrays) -> None:
    arrays["input_ids"][0, arrays["masked_lm_positions"][0, 0]] = SEP


def always_mask(arrays: Arrays) -> None:
    rows, slots = np.nonzero(arrays["masked_lm_weights"])
    arrays["input_ids"][rows, arrays["masked_lm_positions"][rows, slots]] = MASK


def drop_a_prediction(arrays: Arrays) -> None:
    last = np.count_nonzero(arrays["masked_lm_weights"][0]) - 1
    arrays["input_ids"][0, arrays["masked_lm_positions"][0, last]] = arrays["masked_lm_ids"][0, last]
    for name in ("masked_lm_weights", "masked_lm_positions", "masked_lm_ids"):
        arrays[name][0, last] = 0


def choose_the_first_tokens(arrays: Arrays) -> None:
    for row, ids in enumerate(arrays["input_ids"]):
        count = np.count_nonzero(arrays["masked_lm_weights"][row])
        positions, labels = arrays["masked_lm_positions"][row, :count], arrays["masked_lm_ids"][row, :count]
        shown, kept = ids[positions], ids[positions] == labels
        ids[positions] = labels
        positions[:] = np.flatnonzero(ids > MASK)[:count]
        labels[:] = ids[positions]
        ids[positions] = np.where(kept, labels, shown)


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (widen, "types and shapes"),
        (change("input_ids", -1, 2000), "padding"),
        (change("input_ids", 0, 2000), "CLS A SEP B SEP"),
        (change("input_ids", 1, 30522), "in the vocabulary"),
        (change("segment_ids", 1, 1), "segment ids"),
        (change("masked_lm_ids", 0, 29000), "spans of the source"),
        (change("masked_lm_ids", 0, SEP), "no special token is chosen"),
        (change("masked_lm_ids", -1, 2000), "padded with zeros"),
        (change("masked_lm_positions", 0, 63), "positions ascend"),
        (relabel(0), "fit label 0"),
        (relabel(1), "fit label 1"),
        (insert_a_separator, "no special token is inserted"),
        (always_mask, "80/10/10"),
        (drop_a_prediction, "quota"),
        (choose_the_first_tokens, "positions are uniform"),
        (take_rows(lambda count: [*range(10, count)]), "only truncation loses text"),
        (take_rows(lambda count: [0, *range(count)]), "used twice"),
    ],
)
def test_damaged_arrays(good: MlmRun, damage: Callable[[Arrays], None], rule: str) -> None:
    arrays = read_shards(good.output)
    damage(arrays)
    with pytest.raises(RuleError, match=rule):
        good.checker.check(arrays, read_manifest(good.output)["statistics"]["truncated_tokens"])


@pytest.mark.parametrize("model", [UNCASED, ROBERTA])
def test_single_tokens_do_not_pass_for_whole_words(tmp_path: Path, model: str) -> None:
    run = MlmRun(tmp_path, documents(10), Rules(64), model=model)
    with pytest.raises(RuleError, match="words are whole"):
        Checker(run.source, reference(model), Rules(64, "word")).check_folder(run.output)


@pytest.mark.parametrize("name", ["tokens", "label_0", "kept_tokens", "crc32"])
def test_a_false_manifest(good: MlmRun, out: Path, name: str) -> None:
    shutil.copytree(good.output, out)
    manifest = read_manifest(out)
    if name == "crc32":
        manifest["files"][0][name] = "00000000"
    else:
        manifest["statistics"][name] += 1
    (out / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(RuleError, match=r"true|lists the files"):
        good.checker.check_folder(out)
