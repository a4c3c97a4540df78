"""Which text goes into which example."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support.corpora import documents, plain_sentence
from support.mlm_checker import Row, Rules, require_share
from support.mlm_run import MlmRun
from support.pairing_twin import twin_pairs
from support.reference import MULTILINGUAL, ROBERTA, UNCASED
from support.shards import read_manifest


def starts(rows: list[Row]) -> list[int]:
    return [row.places[0][0].start for row in rows if len(row.places) == 1]


@pytest.mark.parametrize("model", [UNCASED, ROBERTA, MULTILINGUAL])
def test_the_defaults(tmp_path: Path, model: str) -> None:
    run = MlmRun(tmp_path, documents(60, sentences=(1, 120)), Rules(), model=model)
    assert {row.label for row in run.rows} == {0, 1}


@pytest.mark.parametrize("max_length", [5, 6, 17])
def test_very_short_examples(tmp_path: Path, max_length: int) -> None:
    run = MlmRun(tmp_path, documents(20), Rules(max_length))
    assert max(len(row.ids) for row in run.rows) == max_length


def test_two_documents_are_enough(tmp_path: Path) -> None:
    run = MlmRun(tmp_path, documents(2, sentences=(40, 40)), Rules(64))
    assert {row.label for row in run.rows} == {0, 1}


def test_lines_and_documents_without_tokens_are_counted(tmp_path: Path) -> None:
    corpus = documents(10, sentences=(3, 6))
    corpus[2].insert(1, "\u200b")
    corpus.insert(5, ["\xad"])
    run = MlmRun(tmp_path, corpus, Rules(64))
    statistics = read_manifest(run.output)["statistics"]
    assert (statistics["empty_sentences"], statistics["empty_documents"]) == (2, 1)
    assert "2 sentences without tokens" in run.summary


@pytest.mark.parametrize("short", [0, 0.1, 1])
def test_labels_and_lengths_are_distributed_as_the_twins(tmp_path: Path, short: float) -> None:
    flags = [] if short == 0.1 else [f"--short-probability={short}"]
    run = MlmRun(tmp_path, documents(400), Rules(64), *flags)

    def measures(pairs: list[tuple[int, ...]], cut_tokens: int, cut_examples: int) -> list[float]:
        label, a, b = np.array(pairs).T[:3]
        lengths = np.histogram(a + b, [0, 20, 30, 40, 50, 61, 62])[0] / len(pairs)
        sides = [side[label == value].mean() for side in (a, b) for value in (0, 1)]
        return [len(pairs), label.mean(), a.std(), *sides, *lengths, cut_tokens, cut_examples]

    lengths = [list(map(len, document)) for document in run.source.documents]
    twins = [list(twin_pairs(lengths, 64, short, seed)) for seed in range(30)]
    expected = np.array(
        [measures(twin, sum(pair.cut for pair in twin), sum(pair.cut > 0 for pair in twin)) for twin in twins]
    )
    statistics = read_manifest(run.output)["statistics"]
    pairs = [(row.label, len(row.a), len(row.b)) for row in run.rows]
    ours = measures(pairs, statistics["truncated_tokens"], statistics["truncated_examples"])
    assert abs((ours - expected.mean(axis=0)) / expected.std(axis=0)).max() < 5


def test_a_short_target_is_drawn_once_for_a_document(tmp_path: Path) -> None:
    corpus = documents(150, plain_sentence(4), sentences=(60, 60))
    run = MlmRun(tmp_path, corpus, Rules(43), "--short-probability=0.5")
    lengths: dict[int, set[int]] = {}
    for row in run.rows:
        first, second = row.places[0]
        if row.label == 0 and second.end < run.source.spans[first.document].end:
            lengths.setdefault(first.document, set()).add(len(row.a) + len(row.b))
    assert {len(each) for each in lengths.values()} == {1}
    # Of the targets 2 to 40, those above 36 round up to a full example, and those below 5 give no label 0.
    short = sum(each != {40} for each in lengths.values())
    require_share(short, 150, 0.5 * 32 / 39, "short targets")


def test_truncation_takes_from_either_end_token_by_token(tmp_path: Path) -> None:
    run = MlmRun(tmp_path, documents(300, plain_sentence(40), sentences=(2, 2)), Rules(32))
    assert {(row.label, len(row.a), len(row.b)) for row in run.rows} == {(1, 15, 14)}
    statistics = read_manifest(run.output)["statistics"]
    assert (statistics["truncated_examples"], statistics["truncated_tokens"]) == (600, 600 * 51)
    for side, cut in ((0, 25), (1, 26)):
        spans = [row.places[0][side] for row in run.rows]
        in_front = np.array([(span.start - run.source.spans[span.document].start) % 40 for span in spans])
        require_share(in_front.sum(), 600 * cut, 0.5, "tokens cut in front")
        assert in_front.var() == pytest.approx(cut / 4, rel=0.3)


def test_partners_are_uniform_over_documents_and_their_sentences(tmp_path: Path) -> None:
    # One document is longer, which must not make it a likelier partner.
    corpus = documents(4, plain_sentence(12), (4, 4)) + documents(1, plain_sentence(12), (16, 16), seed=2)
    run = MlmRun(tmp_path, corpus, Rules(15, dupe_factor=60))
    partners = [second for first, second in (row.places[0] for row in run.rows) if first.document == 0]
    for document in range(1, 5):
        require_share(sum(span.document == document for span in partners), 240, 1 / 4, "partner documents")
    in_first = [
        second.start // 12 for _, second in (row.places[0] for row in run.rows) if second.document == 0
    ]
    for sentence in range(4):
        require_share(in_first.count(sentence), len(in_first), 1 / 4, "partner sentences")


def test_each_pass_has_new_pairs_and_masks(tmp_path: Path) -> None:
    run = MlmRun(tmp_path, documents(60), Rules(128, dupe_factor=4))
    assert len({tuple(row.shown) for row in run.rows}) > 0.99 * len(run.rows)
    assert Counter(Counter(tuple(row.ids) for row in run.rows).values())[1] > 0.7 * len(run.rows)


@pytest.mark.parametrize("window", [[], ["--window-tokens=2000"]])
def test_no_shuffle_keeps_the_corpus_order(tmp_path: Path, window: list[str]) -> None:
    order = starts(MlmRun(tmp_path, documents(100), Rules(64), "--no-shuffle", *window).rows)
    assert order == sorted(order)


def test_the_shuffle_mixes_the_same_examples(tmp_path: Path) -> None:
    shuffled = MlmRun(tmp_path / "a", documents(100), Rules(64)).rows
    ordered = MlmRun(tmp_path / "b", documents(100), Rules(64), "--no-shuffle").rows
    assert sorted(row.ids for row in shuffled) == sorted(row.ids for row in ordered)
    order = starts(shuffled)
    require_share(sum(left < right for left, right in pairwise(order)), len(order) - 1, 0.5, "rises")
    assert abs(np.corrcoef(order, range(len(order)))[0, 1]) < 5 / len(order) ** 0.5


def test_with_many_windows_each_shard_samples_the_whole_corpus(tmp_path: Path) -> None:
    run = MlmRun(tmp_path, documents(400), Rules(64, dupe_factor=2), "--window-tokens=4000", "--shards=3")
    for shard in np.array_split(starts(run.rows), 3):
        assert set(shard * 4 // len(run.source.text)) == {0, 1, 2, 3}


@pytest.mark.parametrize("flags", [[], ["--no-shuffle"]])
@pytest.mark.parametrize("window", [256, 3000])
def test_one_huge_document_among_small_ones(tmp_path: Path, window: int, flags: list[str]) -> None:
    corpus = documents(2, seed=2) + documents(1, sentences=(1500, 1500)) + documents(1, seed=3)
    run = MlmRun(tmp_path, corpus, Rules(48), f"--window-tokens={window}", *flags)
    assert 0.4 < np.mean([row.label for row in run.rows]) < 0.7
